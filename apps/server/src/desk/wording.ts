import type { DirectoryEntry, Directory } from '#directory';
import type { CaseKind } from '#support';
import { type Language, type Text, text } from '#verification/core';
import type { Options } from './forms.js';

export const KIND_NAMES: Record<CaseKind, Text> = {
  dispute: text('Dispute a finding', 'Impugnar un hallazgo'),
  harm: text('Report harm', 'Denunciar un daño'),
  correction: text('Ask for a correction', 'Pedir una corrección'),
  removal: text('Ask for removal', 'Pedir la retirada'),
};

export function kindOptions(language: Language): Options {
  return Object.entries(KIND_NAMES).map(([kind, name]) => [kind, name[language]]);
}

/** The checks of a listing's current run, those with findings first. */
export function checkOptions(
  directory: Directory,
  entry: DirectoryEntry | null,
  language: Language,
): Options {
  const checks = (entry && directory.currentRun(entry))?.judgement.checks ?? [];
  return checks
    .toSorted((a, b) => b.findings.length - a.findings.length)
    .map(({ id, title, findings }) => [
      id,
      findings.length > 0 ? `${title[language]} (${findings.length})` : title[language],
    ]);
}
