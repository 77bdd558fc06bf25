import {
  type EvidenceRecord,
  type Judgement,
  PACKAGE,
  PACKAGE_README,
  REPOSITORY_README,
} from '#verification/core';

export const POLLED_KINDS = [PACKAGE, PACKAGE_README, REPOSITORY_README];

/** What a poll saw that the last run did not. An outage is no change. */
export function changeIn(
  polled: readonly EvidenceRecord[],
  judged: Judgement['evidence'],
): 'package-changed' | 'readme-changed' | null {
  const answered = polled.filter(({ evidence }) => evidence.answer.status !== 'unavailable');
  const hasChanged = ({ id }: { id: string }): boolean => {
    const before = judged.filter(({ kind }) => kind === id).map(({ digest }) => digest);
    const now = answered.filter(({ evidence }) => evidence.kind === id).map(({ digest }) => digest);
    const isGone = answered.length === polled.length && now.length < before.length;
    return isGone || now.some((digest) => !before.includes(digest));
  };
  if (hasChanged(PACKAGE)) return 'package-changed';
  return hasChanged(PACKAGE_README) || hasChanged(REPOSITORY_README) ? 'readme-changed' : null;
}
