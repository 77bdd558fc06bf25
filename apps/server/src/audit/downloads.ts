import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Exporter, exportRequestSchema, type Format } from '#audit';
import { parseInput } from '#kernel';
import { eventTypes } from '#runtime';
import { causeOf } from '#support';
import type { SignedIn } from '../desk/index.js';

const FILES: Record<Format, { type: string; extension: string }> = {
  ndjson: { type: 'application/x-ndjson', extension: 'ndjson' },
  csv: { type: 'text/csv; charset=utf-8', extension: 'csv' },
  bundle: { type: 'application/jsonl', extension: 'bundle.jsonl' },
};

const requestSchema = exportRequestSchema(Object.keys(eventTypes));

/** Sends an export as a file, no faster than the client takes it. */
@Injectable()
export class Downloads {
  constructor(private readonly exporter: Exporter) {}

  /** `fields` are a query's or a form's. */
  async send(reply: FastifyReply, fields: unknown, staff: SignedIn): Promise<void> {
    const filled = Object.entries(fields ?? {}).filter(([name, value]) => value !== '' && name !== 'csrf');
    const request = parseInput(requestSchema, Object.fromEntries(filled), 'Bad export');
    const { checkpoint, content } = await this.exporter.start(request, causeOf(staff));
    const { type, extension } = FILES[request.format];
    await reply
      .type(type)
      .header('content-disposition', `attachment; filename="sello-${checkpoint.size}.${extension}"`)
      .header('sello-checkpoint', checkpoint.size)
      .send(Readable.from(content, { objectMode: false }));
  }
}
