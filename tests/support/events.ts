import { createEnvelope } from '#kernel';

/** Chained envelopes for `stream`, one for each item of `data`, following `previous` if given. */
export function envelopes(stream, data, previous = null) {
  return data.map((item) => {
    previous = createEnvelope({
      stream,
      revision: (previous?.revision ?? -1) + 1,
      type: 'Noted',
      version: 1,
      time: '2026-01-01T00:00:00.000Z',
      actor: 'system',
      correlationId: 'test',
      causationId: 'test',
      data: item,
      previousHash: previous?.hash ?? null,
    });
    return previous;
  });
}

export const silentLogger = { info() {}, warn() {}, error() {} };
