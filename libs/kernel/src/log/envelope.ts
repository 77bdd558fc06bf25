import { z } from 'zod';
import { digestOf } from '../canonical.js';

export const digestSchema = z.string().regex(/^sha256:[0-9a-f]{64}$/);

export const envelopeSchema = z.strictObject({
  /** The first 128 bits of `hash` as a UUID, so that the same event always has the same id. */
  id: z.uuid(),
  /** `<category>-<id>`. */
  stream: z.string().min(1),
  /** Counts from 0 within the stream, without gaps. */
  revision: z.int().min(0),
  type: z.string().min(1),
  /** The version of this type's `data` schema. */
  version: z.int().min(1),
  time: z.iso.datetime({ precision: 3 }),
  actor: z.string(),
  correlationId: z.string(),
  causationId: z.string(),
  data: z.unknown(),
  previousHash: digestSchema.nullable(),
  /** Covers every other field but `id`. It leaves out the store's position, so a log can change stores. */
  hash: digestSchema,
});

export type Envelope = z.infer<typeof envelopeSchema>;
export type EnvelopeContent = Omit<Envelope, 'id' | 'hash'>;

export function createEnvelope(content: EnvelopeContent): Envelope {
  const { stream, revision, type, version, time, actor, correlationId, causationId, data, previousHash } =
    content;
  const hashed = {
    stream,
    revision,
    type,
    version,
    time,
    actor,
    correlationId,
    causationId,
    data,
    previousHash,
  };
  const hash = digestOf(hashed);
  return { id: uuidFrom(hash), ...hashed, hash };
}

/** Why `event` cannot follow `previous` in its stream, or null if it can. */
export function chainFault(
  event: Envelope,
  previous: Pick<Envelope, 'revision' | 'hash'> | null,
): string | null {
  const expected = createEnvelope(event);
  if (event.hash !== expected.hash || event.id !== expected.id) return 'its hash does not match its content';
  const revision = previous ? previous.revision + 1 : 0;
  if (event.revision !== revision) return `revision ${revision} should come here`;
  if (event.previousHash !== (previous?.hash ?? null))
    return 'it does not name the hash of the event before it';
  return null;
}

/** A version 8 UUID (RFC 9562) made of a digest's first bytes. */
export function uuidFrom(digest: string): string {
  const hex = digest.slice('sha256:'.length);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}
