import type { Outcome, Report } from '#verification/core';

export interface CheckChange {
  checkId: string;
  from: Outcome | null;
  to: Outcome;
  /** The messages of findings that appeared, and of those that are fixed or waived. */
  added: string[];
  gone: string[];
  evidenceChanged: boolean;
}

/** The checks that differ between two reports. */
export function changesBetween(before: Report | null, after: Report | null): CheckChange[] {
  return (after?.checks ?? []).flatMap((now) => {
    const then = before?.checks.find(({ id }) => id === now.id);
    const change = {
      checkId: now.id,
      from: then?.outcome ?? null,
      to: now.outcome,
      added: onlyIn(now.findings, then?.findings ?? []),
      gone: onlyIn(then?.findings ?? [], now.findings),
      evidenceChanged: digestsOf(now.evidence) !== digestsOf(then?.evidence ?? []),
    };
    const differs = change.from !== change.to || change.added.length + change.gone.length > 0;
    return differs || change.evidenceChanged ? change : [];
  });
}

function onlyIn(findings: { id: string; message: string }[], others: { id: string }[]): string[] {
  return findings.filter(({ id }) => !others.some((other) => other.id === id)).map(({ message }) => message);
}

function digestsOf(evidence: { digest: string }[]): string {
  return evidence.map(({ digest }) => digest).join();
}
