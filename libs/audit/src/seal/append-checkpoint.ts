import { randomUUID } from 'node:crypto';
import { createEnvelope, currentVersion, type Envelope, type EventLog, NO_STREAM } from '#kernel';
import { checkpointEvents, CHECKPOINTS_STREAM, type SignedCheckpoint } from './events.js';

/**
 * Records a checkpoint after `last`, or rejects with `WrongRevisionError` if another sealer got there first.
 * `Streams` would fold this ever-growing stream each time, and only its last event matters.
 */
export function appendCheckpoint(
  log: EventLog,
  last: Envelope | null,
  checkpoint: SignedCheckpoint,
  now: string,
): Promise<void> {
  const revision = last?.revision ?? NO_STREAM;
  const correlationId = randomUUID();
  const event = createEnvelope({
    stream: CHECKPOINTS_STREAM,
    revision: revision + 1,
    type: 'CheckpointSigned',
    version: currentVersion(checkpointEvents.CheckpointSigned),
    time: last && last.time > now ? last.time : now,
    actor: 'system',
    correlationId,
    causationId: correlationId,
    data: checkpoint,
    previousHash: last?.hash ?? null,
  });
  return log.append(CHECKPOINTS_STREAM, revision, [event]);
}
