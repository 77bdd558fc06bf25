import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Cause, digestOf, EventLog, NotFoundError, Streams } from '#kernel';
import { BundleWriter } from '../bundle/bundle-writer.js';
import { parseVerifierKey } from '../proofs/signed-note.js';
import type { SignedCheckpoint } from '../seal/events.js';
import { Sealer } from '../seal/sealer.js';
import { Tree } from '../seal/tree.js';
import { cloudEventLines } from './cloud-events.js';
import { exportStream } from './events.js';
import { type IndexedEvent, readEvents } from './read-events.js';
import { type ExportRequest, isSelected, type Selection, serverStream } from './selection.js';

export interface Export {
  checkpoint: SignedCheckpoint;
  /** Read from the log as it is consumed. The same request at the same checkpoint gives the same bytes. */
  content: AsyncIterable<Buffer>;
}

const CHUNK_CHARACTERS = 64 * 1024;

@Injectable()
export class Exporter {
  constructor(
    private readonly log: EventLog,
    private readonly streams: Streams,
    private readonly tree: Tree,
    private readonly sealer: Sealer,
    private readonly bundles: BundleWriter,
  ) {}

  /** Seals the log and records the export, before a byte of it is given out. */
  async start(request: ExportRequest, cause: Cause): Promise<Export> {
    const { format, selection } = request;
    this.assertKnown(selection, await this.tree.catchUp());
    const pinned = request.checkpoint ?? this.repeatedAt(request);
    const checkpoint = pinned === null ? await this.sealer.seal() : this.tree.checkpoint(pinned);
    const lines = await this.linesOf(request, checkpoint);
    await this.streams.decide(exportStream, randomUUID(), cause, () => [
      { type: 'ExportRecorded' as const, data: { format, selection, checkpoint: checkpoint.size } },
    ]);
    return { checkpoint, content: skip(request.offset, chunksOf(lines)) };
  }

  /** A mistyped name must not pass for a server or a case to which nothing happened. */
  private assertKnown({ server, caseId }: Selection, size: number): void {
    if (server !== null && this.tree.indexOf(serverStream(server), 0) === undefined)
      throw new NotFoundError(`No server named ${server} is listed`);
    const wholeCase = { server: null, caseId, types: null, since: null, until: null, after: null };
    if (caseId !== null && this.tree.streamsOf(wholeCase, size).length === 0)
      throw new NotFoundError(`No case has the id ${caseId}`);
  }

  /** The last export's checkpoint, if this is the same export and its own record is all that has happened since. */
  private repeatedAt({ format, selection }: ExportRequest): number | null {
    const [last] = this.tree.exports(1);
    if (last?.format !== format || digestOf(last.selection) !== digestOf(selection)) return null;
    return this.tree.hasNews(last.checkpoint, ['CheckpointSigned', 'ExportRecorded'])
      ? null
      : last.checkpoint;
  }

  private async linesOf(
    { format, selection }: ExportRequest,
    checkpoint: SignedCheckpoint,
  ): Promise<AsyncIterable<string>> {
    if (format === 'bundle') return this.bundles.write(selection, checkpoint);
    const events = this.selected(selection, checkpoint.size);
    if (format === 'ndjson') return cloudEventLines(events, parseVerifierKey(checkpoint.verifierKey).name);
    const { csvLines } = await import('./csv.js');
    return csvLines(events);
  }

  private async *selected(selection: Selection, size: number): AsyncGenerator<IndexedEvent> {
    const isNarrow = selection.server !== null || selection.caseId !== null;
    const streams = isNarrow ? this.tree.streamsOf(selection, size) : null;
    const from = (selection.after ?? -1) + 1;
    for await (const each of readEvents(this.log, this.tree, { streams, from, size }))
      if (isSelected(selection, each.event, each.index)) yield each;
  }
}

async function* chunksOf(lines: AsyncIterable<string>): AsyncGenerator<Buffer> {
  let pending = '';
  for await (const line of lines) {
    pending += line;
    if (pending.length < CHUNK_CHARACTERS) continue;
    yield Buffer.from(pending);
    pending = '';
  }
  if (pending !== '') yield Buffer.from(pending);
}

async function* skip(bytes: number, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let left = bytes;
  for await (const chunk of chunks) {
    if (left < chunk.length) yield chunk.subarray(left);
    left = Math.max(0, left - chunk.length);
  }
}
