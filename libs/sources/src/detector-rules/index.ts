import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { packagePath, readConfig } from '#kernel';
import {
  DESTRUCTIVE_RULES,
  type EvidenceKind,
  found,
  INSTRUCTION_RULES,
  instructionRulesSchema,
  LOOK_ALIKE_RULES,
  type Observation,
  observe,
  RULES_SUBJECT,
  type Source,
  vocabularySchema,
} from '#verification/core';
import type { z } from 'zod';

const VOCABULARIES = 'detectors/vocabulary';

let observations: Observation[] | undefined;

/** The rules under `config/detectors`, as evidence, so that a replay judges by the rules that the run had. */
export function detectorRulesSources(): Source[] {
  return [
    {
      id: 'detector-rules',
      provides: [INSTRUCTION_RULES, DESTRUCTIVE_RULES, LOOK_ALIKE_RULES],
      needs: [],
      gather: () => Promise.resolve(detectorRules()),
    },
  ];
}

/** The same answers on every call, so that they are hashed, stored and compiled once. */
export function detectorRules(): Observation[] {
  observations ??= [
    observe(INSTRUCTION_RULES, RULES_SUBJECT, found(readInstructionRules()), null),
    observeFile(DESTRUCTIVE_RULES, 'detectors/destructive-tools.json'),
    observeFile(LOOK_ALIKE_RULES, 'detectors/package-name.json'),
  ];
  return [...observations];
}

function observeFile<Data>(kind: EvidenceKind<Data>, file: string): Observation {
  return observe(kind, RULES_SUBJECT, found(readConfig(file, kind.schema)), null);
}

function readInstructionRules(): z.infer<typeof instructionRulesSchema> {
  const files = readdirSync(packagePath('config', VOCABULARIES)).filter((file) => file.endsWith('.json'));
  const vocabularies = Object.fromEntries(
    files.map((file) => [basename(file, '.json'), readConfig(`${VOCABULARIES}/${file}`, vocabularySchema)]),
  );
  const rest = instructionRulesSchema.omit({ vocabularies: true });
  return { vocabularies, ...readConfig('detectors/hidden-instructions.json', rest) };
}
