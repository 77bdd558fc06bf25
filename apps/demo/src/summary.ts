import type { Directory } from '#directory';
import { reportOf } from '#verification/core';

/** The totals, and the verdict on each server in which a flaw was planted. */
export function summaryOf(directory: Directory, flawed: readonly { name: string }[]): string {
  const { servers, marks } = directory.stats();
  const totals = Object.entries(marks)
    .filter(([, count]) => count > 0)
    .map(([mark, count]) => `${count} ${mark}`);
  const width = Math.max(...flawed.map(({ name }) => name.length));
  const lines = flawed.map(({ name }) => {
    const entry = directory.require(name);
    const run = directory.currentRun(entry);
    const failed = (run ? reportOf(run).checks : []).filter(({ outcome }) => outcome === 'fail');
    const why = failed.length > 0 ? `fails ${failed.map(({ id }) => id).join(', ')}` : 'fails no check now';
    const score = String(entry.score ?? '-').padStart(3);
    return `  ${name.padEnd(width)}  ${entry.mark.padEnd(12)} ${score}  ${why}`;
  });
  return [`${servers} servers: ${totals.join(', ')}. Those with a planted flaw:`, ...lines].join('\n');
}
