import { createRequire } from 'node:module';
import { Metadata } from '@grpc/grpc-js';
import type { StoredEvent } from './store.js';

const require = createRequire(import.meta.url);

/** The messages and services that the client was generated from. */
export function generated(name: string) {
  return require(`@eventstore/db-client/generated/${name}.js`);
}

const { StreamIdentifier, UUID } = generated('shared_pb');

export function nameIn(identifier): string {
  return Buffer.from(identifier.getStreamName_asU8()).toString();
}

export function identifierFor(stream: string) {
  return new StreamIdentifier().setStreamName(Buffer.from(stream).toString('base64'));
}

export function idIn(uuid): string {
  if (uuid.hasString()) return uuid.getString();
  const halves = [
    uuid.getStructured().getMostSignificantBits(),
    uuid.getStructured().getLeastSignificantBits(),
  ];
  const hex = halves.map((half) => BigInt.asUintN(64, BigInt(half)).toString(16).padStart(16, '0')).join('');
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** Both services have a `ReadResp.ReadEvent` of the same shape. */
export function readEvent(ReadEvent, event: StoredEvent) {
  const recorded = new ReadEvent.RecordedEvent()
    .setId(new UUID().setString(event.id))
    .setStreamIdentifier(identifierFor(event.stream))
    .setStreamRevision(String(event.revision))
    .setCommitPosition(String(event.position))
    .setPreparePosition(String(event.position))
    .setCustomMetadata(event.metadata)
    .setData(event.data);
  recorded
    .getMetadataMap()
    .set('type', event.type)
    .set('content-type', event.contentType)
    .set('created', '0');
  return new ReadEvent().setEvent(recorded).setCommitPosition(String(event.position));
}

/** The server names its errors in trailers. */
export function serverError(code: number, trailers: Record<string, string>) {
  const metadata = new Metadata();
  for (const [name, value] of Object.entries(trailers)) metadata.set(name, value);
  return { code, details: trailers.exception ?? 'Injected fault', metadata };
}
