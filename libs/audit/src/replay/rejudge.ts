import { messageOf } from '#kernel';
import {
  type Check,
  type CheckRegistry,
  judge,
  type Judgement,
  type Policy,
  type Registration,
} from '#verification/core';
import { evidenceOf, type EvidenceSource, UnderivableError } from './stored-evidence.js';

export interface Bench {
  checks: CheckRegistry;
  evidence: EvidenceSource;
}

export interface Rejudging {
  recorded: Judgement;
  registration: Pick<Registration, 'listing' | 'origin'>;
  ranAt: string;
  policy: Policy;
}

/** Runs the checks again on a run's stored evidence, each at the version that judged it. */
export async function rejudge(
  { recorded, registration: { listing, origin }, ranAt, policy }: Rejudging,
  bench: Bench,
): Promise<Judgement> {
  const checkFor = (id: string): Check => {
    const version = recorded.checks.find((result) => result.id === id)?.version;
    const check = bench.checks.find(id, version);
    if (!check) throw new UnderivableError(`version ${version ?? 1} of the check ${id} is not installed`);
    return check;
  };
  const evidence = await evidenceOf(recorded, ranAt, bench.evidence);
  try {
    return judge({ listing, origin, evidence, policy, ranAt, environment: recorded.environment, checkFor });
  } catch (error) {
    if (error instanceof UnderivableError) throw error;
    throw new UnderivableError(`a check cannot read its evidence (${messageOf(error)})`);
  }
}
