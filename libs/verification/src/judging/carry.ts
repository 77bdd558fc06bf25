import type { CheckResult, Finding, Judgement } from './judgement.js';
import { boundFindings } from './run-check.js';
import { UNKNOWN_REPOSITORY_SUBJECT } from './subjects.js';

/**
 * Hiding clears nothing: a severe finding stands until its subject is seen clean or leaves the listing. A subject
 * that is only renamed has not left, and its findings keep their ids, so that their corrections hold too.
 */
export function carryFindings(judgement: Judgement, previous: Judgement | null): Judgement {
  const checks = judgement.checks.map((fresh) => {
    const before = previous?.checks.find(({ id }) => id === fresh.id);
    if (!before) return fresh;
    const earlier = followRenames(before, fresh);
    const result = { ...fresh, findings: fresh.findings.map((finding) => withKnownId(finding, earlier)) };
    const maySevere = judgement.policy.checks.some(({ id, severe }) => id === result.id && severe);
    return maySevere ? withUnseen(result, earlier) : result;
  });
  return { ...judgement, checks };
}

/** The earlier findings, each under the name that its subject has now. */
function followRenames(before: CheckResult, now: CheckResult): Finding[] {
  const arrived = now.subjects.filter(({ subject }) => !lists(before, subject));
  return before.findings.map((finding) => {
    if (lists(now, finding.subject)) return finding;
    const identity = before.subjects.find(({ subject }) => subject === finding.subject)?.identity;
    const renamed = identity === undefined ? undefined : arrived.find((each) => each.identity === identity);
    return renamed ? { ...finding, subject: renamed.subject } : finding;
  });
}

function lists({ subjects }: CheckResult, subject: string): boolean {
  return subjects.some((each) => each.subject === subject);
}

function withKnownId(finding: Finding, earlier: readonly Finding[]): Finding {
  const { subject, fingerprint } = finding;
  if (fingerprint === undefined) return finding;
  const known = earlier.find((each) => each.subject === subject && each.fingerprint === fingerprint);
  return known ? { ...finding, id: known.id } : finding;
}

function withUnseen(result: CheckResult, earlier: readonly Finding[]): CheckResult {
  const carried = earlier
    .filter((finding) => finding.severe && isOutOfSight(finding, result))
    .map((finding) => ({ ...finding, carried: true }));
  if (carried.length === 0) return result;
  // Findings that only stand were bounded by the run that found them; folding them again would change their ids.
  if (result.findings.length === 0) return { ...result, findings: carried };
  return { ...result, findings: boundFindings(result.id, [...carried, ...result.findings]) };
}

function isOutOfSight(finding: Finding, result: CheckResult): boolean {
  if (result.findings.some(({ id }) => id === finding.id)) return false;
  const ofRepository = finding.subject.startsWith('repository:');
  return result.subjects.some(
    ({ subject, seenWhole }) =>
      !seenWhole && (subject === finding.subject || (ofRepository && subject === UNKNOWN_REPOSITORY_SUBJECT)),
  );
}
