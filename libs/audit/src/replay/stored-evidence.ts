import { LRUCache } from 'lru-cache';
import { EvidenceSet, type Judgement, type StoredEvidence } from '#verification/core';

/** Where a replay finds evidence bodies: the store, or a bundle. */
export interface EvidenceSource {
  get(digest: string): Promise<StoredEvidence>;
}

/** A run cannot be made again here, which says nothing for or against it. */
export class UnderivableError extends Error {
  override readonly name = 'UnderivableError';
}

const CACHED_CHARACTERS = 8_000_000;

/** Runs share their reference data, and checks compile it once for each object that they are given. */
export function cached(source: EvidenceSource): EvidenceSource {
  const cache = new LRUCache<string, StoredEvidence>({
    max: 2000,
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (stored) => (stored.status === 'present' ? stored.record.body.length + 1 : 1),
    fetchMethod: (digest) => source.get(digest),
    ignoreFetchAbort: true,
  });
  return { get: (digest) => cache.forceFetch(digest) };
}

/** The evidence that a judgement cites, as its checks saw it. */
export async function evidenceOf(
  judgement: Judgement,
  observedAt: string,
  source: EvidenceSource,
): Promise<EvidenceSet> {
  const evidence = new EvidenceSet();
  for (const { digest, kind, url } of judgement.evidence) {
    const stored = await source.get(digest);
    if (stored.status !== 'present') {
      const fate = stored.status === 'destroyed' ? 'was taken down' : 'is missing';
      throw new UnderivableError(`its ${kind} evidence ${digest} ${fate}`);
    }
    evidence.add({ ...stored.record, url, observedAt });
  }
  return evidence;
}
