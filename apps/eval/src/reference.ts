import type { Comparison, InstructionRules } from '#detectors';
import { detectorRules, npmNames, shippedPypiNames } from '#sources';
import {
  type Answer,
  dataOf,
  type EvidenceKind,
  type EvidenceReader,
  INSTRUCTION_RULES,
  nameComparison,
  observe,
  POPULAR_NAMES,
  RULES_SUBJECT,
} from '#verification/core';
import type { Registry } from './names.js';

/** What a first run judges by, with no network. */
export async function shippedReference(): Promise<
  { rules: InstructionRules } & Record<Registry, Comparison>
> {
  const observations = [
    ...detectorRules(),
    observe(POPULAR_NAMES, 'npm', await npmNames(), null),
    observe(POPULAR_NAMES, 'pypi', shippedPypiNames(), null),
  ];
  const evidence: EvidenceReader = {
    get: <Data>({ id }: EvidenceKind<Data>, wanted: string) =>
      observations.find(({ kind, subject }) => kind === id && subject === wanted)?.answer as
        Answer<Data> | undefined,
  };
  const rules = dataOf(evidence.get(INSTRUCTION_RULES, RULES_SUBJECT));
  const npm = nameComparison('npm', evidence);
  const pypi = nameComparison('pypi', evidence);
  if (!rules || !npm || !pypi) throw new Error('The shipped rules or names are incomplete');
  return { rules, npm, pypi };
}
