import { categoryOf } from '#kernel';
import { type CheckRegistry, listingNameOf, listingStream } from '#verification/core';
import type { Selection } from '../export/selection.js';
import { ProofError } from '../proofs/proof-error.js';
import type { Remark } from '../replay/derivation.js';
import { POLICY_STREAM, policyPeriods } from '../replay/policies.js';
import { describeRemark, replay } from '../replay/replay.js';
import { cached } from '../replay/stored-evidence.js';
import type { BundleFile } from './bundle-file.js';
import type { BundleIndex } from './bundle-index.js';
import { inspect, type SoundBundle, type Trust } from './inspection.js';

const MAX_NAMED = 1000;

export interface Replays {
  servers: number;
  runs: number;
  /** The first of those that could not be derived again, and how many there are in all. */
  underivable: (Remark & { server: string })[];
  underivableCount: number;
}

export interface Verification extends Replays {
  origin: string;
  size: number;
  selection: Selection;
  events: number;
  evidence: number;
  older: SoundBundle['older'];
}

/** Checks a bundle's seals, then replays its verdicts. Throws `ProofError` at the first thing that is wrong. */
export async function verifyBundle(
  file: BundleFile,
  trust: Trust,
  checks: CheckRegistry,
): Promise<Verification> {
  const { header, checkpoint, index, older } = inspect(file, trust);
  const { origin, size } = checkpoint;
  const { events, evidence } = index;
  return {
    origin,
    size,
    selection: header.selection,
    events,
    evidence,
    older,
    ...(await replayAll(index, checks)),
  };
}

/** Replays a sound bundle's listings, one at a time. */
export async function replayAll(index: BundleIndex, checks: CheckRegistry): Promise<Replays> {
  const context = {
    checks,
    evidence: cached(index),
    policies: policyPeriods(index.readStream(POLICY_STREAM)),
  };
  const replays: Replays = { servers: 0, runs: 0, underivable: [], underivableCount: 0 };
  for (const stream of index.streams()) {
    if (categoryOf(stream) !== listingStream.category) continue;
    const server = listingNameOf(stream);
    const { runs, mismatches, underivable } = await replay(server, index.readStream(stream), context);
    if (mismatches[0]) throw new ProofError(`${server}, ${describeRemark(mismatches[0])}`);
    replays.servers++;
    replays.runs += runs;
    replays.underivableCount += underivable.length;
    const named = underivable.slice(0, MAX_NAMED - replays.underivable.length);
    replays.underivable.push(...named.map((remark) => ({ server, ...remark })));
  }
  return replays;
}
