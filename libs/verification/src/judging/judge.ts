import { digestOf, wellFormed } from '#kernel';
import type { EvidenceSet } from '../evidence/evidence-record.js';
import { dataOf } from '../evidence/evidence.js';
import { NAMESPACE_PROOF } from '../evidence/kinds/namespace.js';
import { PROBE } from '../evidence/kinds/probe.js';
import { type Listing, namespaceOf, type Origin } from '../listing/listing.js';
import type { Policy } from '../policy/policy.js';
import type { Check } from './check.js';
import { endpointOf, toolsOf } from './endpoints.js';
import type { Environment, Judgement } from './judgement.js';
import { runCheck } from './run-check.js';
import { tieOf } from './tie.js';

export interface JudgeInput {
  listing: Listing;
  origin: Origin;
  evidence: EvidenceSet;
  policy: Policy;
  ranAt: string;
  environment: Environment;
  /** The check to run for a line of the policy: the newest for a run, the recorded version for a replay. */
  checkFor(id: string): Check;
}

/** Runs every check of the policy on the evidence. Pure: the same input always gives the same judgement. */
export function judge(input: JudgeInput): Judgement {
  const { listing, origin, evidence, policy, ranAt, environment } = input;
  const checks = policy.checks.map((line) =>
    runCheck(input.checkFor(line.id), line, { listing, evidence, ranAt }),
  );
  const probes = [...new Set(listing.remotes.map(({ url }) => url))].flatMap(
    (url) => dataOf(evidence.get(PROBE, url)) ?? [],
  );
  const namespace = namespaceOf(listing.name);
  return wellFormed({
    listingDigest: digestOf(listing),
    policy,
    environment,
    evidence: evidence
      .records()
      .map(({ evidence: { kind, subject }, digest, url }) => ({ kind, subject, digest, url })),
    checks,
    endpoints: probes.map(endpointOf),
    tools: toolsOf(probes),
    tie: tieOf(listing, origin, evidence, checks),
    namespaceProof:
      namespace?.type === 'domain' ? (dataOf(evidence.get(NAMESPACE_PROOF, namespace.domain)) ?? null) : null,
  });
}
