import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { UnavailableError, type Vault } from '#kernel';
import { type EvidenceRecord, recordFromBody } from './evidence-record.js';

/** The vault keys that hold evidence bodies are this, then the digest. */
export const EVIDENCE_PREFIX = 'evidence/';

export type StoredEvidence =
  { status: 'present'; record: EvidenceRecord } | { status: 'missing' | 'destroyed' };

/** Evidence bodies: compressed, stored once by digest, and outside the sealed history so that one can be taken down. */
export class EvidenceStore {
  /** Spares compressing and writing reference data again for every run. */
  private readonly stored = new LRUCache<string, true>({ max: 5000 });

  constructor(private readonly vault: Vault) {}

  async put({ digest, body }: Pick<EvidenceRecord, 'digest' | 'body'>): Promise<void> {
    if (this.stored.get(digest)) return;
    await this.vault.put(EVIDENCE_PREFIX + digest, deflateRawSync(body));
    this.stored.set(digest, true);
  }

  async get(digest: string): Promise<StoredEvidence> {
    const entry = await this.vault.get(EVIDENCE_PREFIX + digest);
    if (entry.status !== 'present') return entry;
    const record = unpack(entry.value);
    if (record?.digest !== digest)
      throw new UnavailableError(`The stored evidence ${digest} is corrupt: it has another digest`);
    return { status: 'present', record };
  }

  destroy(digest: string): Promise<void> {
    return this.vault.destroy(EVIDENCE_PREFIX + digest);
  }
}

function unpack(value: Uint8Array): EvidenceRecord | null {
  try {
    return recordFromBody(inflateRawSync(value).toString());
  } catch {
    return null;
  }
}
