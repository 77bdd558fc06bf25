import { Directory } from '#directory';
import type { Runtime } from '#runtime';
import type { Population } from '#sandbox';
import { ApplyRuling, type Measure, reportOf } from '#verification';

/** One correction and one suspension, so that the demo shows what staff can do. */
export async function makeRulings(runtime: Runtime, flawed: Population['flawed']): Promise<void> {
  const rule = (name: string, measure: Measure, reason: string): Promise<void> =>
    runtime.execute(
      new ApplyRuling(name, { rulingId: `demo-${measure.type}`, caseId: null, reason }, measure, {
        actor: 'staff:demo',
      }),
    );
  for (const { name, flaw } of flawed) {
    if (flaw === 'other-package-repository') {
      const findingIds = findingsOf(runtime.get(Directory), name, 'package-repository');
      await rule(
        name,
        { type: 'correct', findingIds, expiresAt: null },
        'The author showed that the package is built from this repository. Its metadata still names the template that it began from.',
      );
    }
    if (flaw === 'foreign-provenance') {
      await rule(
        name,
        { type: 'suspend' },
        'A report showed that the published package differs from its source. The mark is withheld until the author explains it.',
      );
    }
  }
  await runtime.catchUp();
}

/** Whom the waiting cases are about: a flagged server to dispute, a Verified one to report, a closed one to remove. */
export function caseSubjects(directory: Directory, flawed: Population['flawed']): string[] {
  const withFlaw = (wanted: string): string[] =>
    flawed.filter(({ flaw }) => flaw === wanted).map(({ name }) => name);
  const verified = directory.search({ verified: true, limit: 1 }).items.map(({ name }) => name);
  return [...withFlaw('look-alike-name'), ...verified, ...withFlaw('abandoned')];
}

function findingsOf(directory: Directory, name: string, checkId: string): string[] {
  const run = directory.currentRun(directory.require(name));
  const check = run && reportOf(run).checks.find(({ id }) => id === checkId);
  return check?.findings.map(({ id }) => id) ?? [];
}
