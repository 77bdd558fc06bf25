import type { BadgeCause, ListingEvent } from './events.js';
import { type ListingState, listingStream } from './listing-stream.js';
import { currentScore, markOf, type Standing, waivedFindings } from './standing.js';
import { verdictOf } from '../judging/verdict.js';

/** One pure part of a decision. */
export type Step = (state: ListingState, now: string) => ListingEvent[];

const BADGE_CAUSES: Partial<Record<ListingEvent['type'], BadgeCause>> = {
  CheckRunCompleted: 'run',
  CorrectionMade: 'correction',
  CorrectionLifted: 'correction-ended',
  CorrectionExpired: 'correction-ended',
  MarkLapsed: 'lapse',
  ListingSuspended: 'suspension',
  ListingRemoved: 'removal',
  ListingReinstated: 'reinstatement',
};

/**
 * Makes a whole decision of some steps. What time has already settled comes first, and every change of the
 * badge is announced beside its cause, in the same append.
 */
export function decision(...steps: Step[]): Step {
  return inTurn(...[expireCorrections, lapse, ...steps].map(announced));
}

/** Each step sees the state that the ones before it left. */
export function inTurn(...steps: Step[]): Step {
  return (start, now) => {
    let state = start;
    return steps.flatMap((step) => {
      const events = step(state, now);
      state = applyEvents(state, events, now);
      return events;
    });
  };
}

export function applyEvents(state: ListingState, events: readonly ListingEvent[], now: string): ListingState {
  return events.reduce((next, event) => listingStream.evolve(next, { ...event, time: now }), state);
}

/** Follows a change of corrections with its effect on the verdict. */
export function withRescore(step: Step): Step {
  return (state, now) => {
    const events = step(state, now);
    return events.length === 0 ? [] : inTurn(() => events, rescore, lapse)(state, now);
  };
}

function announced(step: Step): Step {
  return (state, now) => {
    const events = step(state, now);
    const { standing } = applyEvents(state, events, now);
    const isVerified = markOf(standing) === 'verified';
    if (isVerified === (markOf(state.standing) === 'verified')) return events;
    const cause = events.map(({ type }) => BADGE_CAUSES[type]).find(Boolean) ?? 'listing-changed';
    return [
      ...events,
      { type: isVerified ? 'BadgeGranted' : 'BadgeRevoked', data: { cause, score: currentScore(standing) } },
    ];
  };
}

function expireCorrections(state: ListingState, now: string): ListingEvent[] {
  const expired = state.standing.corrections.filter(
    ({ expiresAt }) => expiresAt !== null && expiresAt <= now,
  );
  const events = expired.map(({ rulingId }): ListingEvent => ({
    type: 'CorrectionExpired',
    data: { correctionId: rulingId },
  }));
  return withRescore(() => events)(state, now);
}

function lapse({ standing }: ListingState, now: string): ListingEvent[] {
  const isStale =
    standing.earned === 'verified' && standing.basis !== null && standing.basis.holdsUntil <= now;
  return isStale ? [{ type: 'MarkLapsed', data: {} }] : [];
}

function rescore({ standing, latest, basis }: ListingState): ListingEvent[] {
  const waived = waivedFindings(standing);
  // An inconclusive run decides nothing, unless a severe finding in it has just lost its waiver.
  if (latest && standing.lastRun && !isOfEarlierEntry(standing)) {
    const verdict = verdictOf(latest, waived);
    if (verdict.unmet.includes('severe-finding'))
      return [{ type: 'ListingRescored', data: { runId: standing.lastRun.runId, verdict } }];
  }
  if (!basis || !standing.basis) return [];
  return [
    { type: 'ListingRescored', data: { runId: standing.basis.runId, verdict: verdictOf(basis, waived) } },
  ];
}

/** The registry's publisher may have taken the name since, and answers for nobody else's file. */
function isOfEarlierEntry({ earned, lastRun, listingDigest }: Standing): boolean {
  return earned === 'pending' && lastRun?.listingDigest !== listingDigest;
}
