import type { CheckResult, Finding, Judgement } from './judgement.js';
import { boundFindings } from './run-check.js';
import { UNKNOWN_REPOSITORY_SUBJECT } from './subjects.js';

/** Hiding clears nothing: a severe finding stands until its subject is seen clean or leaves the listing. */
export function carryFindings(judgement: Judgement, previous: Judgement | null): Judgement {
  const checks = judgement.checks.map((result) => {
    if (!judgement.policy.checks.some(({ id, severe }) => id === result.id && severe)) return result;
    const carried = (previous?.checks.find(({ id }) => id === result.id)?.findings ?? [])
      .filter((finding) => finding.severe && isOutOfSight(finding, result))
      .map((finding) => ({ ...finding, carried: true }));
    if (carried.length === 0) return result;
    const findings = [...carried, ...result.findings];
    // Findings that only stand were bounded by the run that found them; folding them again would change their ids.
    return {
      ...result,
      findings: result.findings.length === 0 ? carried : boundFindings(result.id, findings),
    };
  });
  return { ...judgement, checks };
}

function isOutOfSight(finding: Finding, result: CheckResult): boolean {
  if (result.findings.some(({ id }) => id === finding.id)) return false;
  const ofRepository = finding.subject.startsWith('repository:');
  return result.subjects.some(
    ({ subject, seenWhole }) =>
      !seenWhole && (subject === finding.subject || (ofRepository && subject === UNKNOWN_REPOSITORY_SUBJECT)),
  );
}
