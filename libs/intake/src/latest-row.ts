import semver from 'semver';
import type { ServerRow } from '#verification/core';

/** Whether `row` stands for its name rather than `earlier`, another version's row that was read before it. */
export function supersedes(row: ServerRow, earlier: ServerRow): boolean {
  const order = [byLatestFlag, byDeletion, byVersion, byPublication].map((compare) => compare(row, earlier));
  return (order.find((difference) => difference !== 0) ?? 1) > 0;
}

export function isDeleted({ registration }: Pick<ServerRow, 'registration'>): boolean {
  return registration.publication?.status === 'deleted';
}

function byLatestFlag(a: ServerRow, b: ServerRow): number {
  return Number(a.isLatest === true) - Number(b.isLatest === true);
}

function byDeletion(a: ServerRow, b: ServerRow): number {
  return Number(isDeleted(b)) - Number(isDeleted(a));
}

function byVersion(a: ServerRow, b: ServerRow): number {
  const [first, second] = [a, b].map(({ registration }) => semver.parse(registration.listing.version));
  return first && second ? first.compare(second) : 0;
}

/** Zero unless both rows say when they were published. */
export function byPublication(
  a: Pick<ServerRow, 'registration'>,
  b: Pick<ServerRow, 'registration'>,
): number {
  const timeOf = (row: typeof a): number => Date.parse(row.registration.publication?.publishedAt ?? '');
  return timeOf(a) - timeOf(b) || 0;
}
