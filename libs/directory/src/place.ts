import { currentScore, markOf, type Standing } from '#verification/core';

/** A place is `rank * IDS + id`. */
export const IDS = 2 ** 32;

const BAND = 101;

/** Every Verified listing has a place below this, and no other does. */
export const FIRST_UNVERIFIED_PLACE = BAND * IDS;

/** Verified first, then by score. A high score on very little data comes after the scores that mean more. */
export function placeOf(id: number, standing: Standing): number | null {
  const mark = markOf(standing);
  if (mark === 'removed') return null;
  const unmet = standing.basis?.verdict.unmet ?? [];
  const bands = [
    mark === 'verified',
    mark !== 'suspended' &&
      mark !== 'pending' &&
      !unmet.includes('coverage') &&
      !unmet.includes('severe-finding'),
    mark !== 'suspended' && !unmet.includes('severe-finding'),
    true,
  ];
  return (bands.indexOf(true) * BAND + 100 - (currentScore(standing) ?? 0)) * IDS + id;
}
