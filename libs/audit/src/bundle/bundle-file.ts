import { readSync } from 'node:fs';
import { describeIssues } from '#kernel';
import { ProofError } from '../proofs/proof-error.js';
import { type BundleLine, lineSchema } from './format.js';

const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * 1024;
const GLANCE_BYTES = 2048;
const MAX_LINE_BYTES = 64 * 1024 * 1024;

export interface RawLine {
  number: number;
  offset: number;
  /** With its newline, if it has one. */
  bytes: Buffer;
}

/** An open bundle, read a line at a time: in order, or by an offset that was noted on the way. */
export class BundleFile {
  constructor(private readonly descriptor: number) {}

  *lines(): Generator<RawLine> {
    let ahead: Buffer = Buffer.alloc(0);
    for (let number = 1, offset = 0; ; number++) {
      if (!ahead.includes(NEWLINE)) ahead = this.readPastNewline(offset, CHUNK_BYTES);
      if (ahead.length === 0) return;
      const bytes = firstLineOf(ahead);
      yield { number, offset, bytes };
      ahead = ahead.subarray(bytes.length);
      offset += bytes.length;
    }
  }

  /** A line that `lines` gave, and that was found well formed then. */
  lineAt(offset: number): BundleLine {
    return JSON.parse(firstLineOf(this.readPastNewline(offset, GLANCE_BYTES)).toString()) as BundleLine;
  }

  private readPastNewline(offset: number, firstTry: number): Buffer {
    for (let length = firstTry; ; length = Math.min(length * 4, MAX_LINE_BYTES)) {
      const buffer = Buffer.allocUnsafe(length);
      const read = buffer.subarray(0, readSync(this.descriptor, buffer, 0, length, offset));
      if (read.length < length || read.includes(NEWLINE)) return read;
      if (length === MAX_LINE_BYTES) throw new ProofError(`a line is longer than ${MAX_LINE_BYTES} bytes`);
    }
  }
}

export function parseLine(bytes: Buffer): BundleLine {
  if (bytes.at(-1) !== NEWLINE) throw new ProofError('it is cut short');
  const parsed = lineSchema.safeParse(parseJson(bytes));
  if (!parsed.success) throw new ProofError(`it is no line of a bundle (${describeIssues(parsed.error)})`);
  return parsed.data;
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new ProofError('it is not JSON');
  }
}

function firstLineOf(bytes: Buffer): Buffer {
  return bytes.subarray(0, bytes.indexOf(NEWLINE) + 1 || bytes.length);
}
