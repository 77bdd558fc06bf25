import type { IncomingHttpHeaders } from 'node:http';
import { hexDigest } from '../digest.js';

export interface Request {
  method: string;
  /** As sent: still encoded, and with its query. */
  path: string;
  /** The decoded parts of the path, so an encoded slash stays inside its part. */
  segments: string[];
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  /** Text and bytes go out as they are, anything else as JSON. */
  body?: unknown;
  /** Keeps the response open after the body, as an event stream does. */
  leaveOpen?: boolean;
}

/** `hang` never answers, `drop` resets the connection, `endless` sends a body that never ends. */
export type Answer = Reply | 'hang' | 'drop' | 'endless';

export function bytesOf(body: unknown): string | Buffer {
  if (body === undefined) return '';
  if (typeof body === 'string') return body;
  return ArrayBuffer.isView(body)
    ? Buffer.from(body.buffer, body.byteOffset, body.byteLength)
    : JSON.stringify(body);
}

/** Gives a successful reply its ETag, or turns it into a 304 if the client holds that ETag already. */
export function revalidated(request: Request, reply: Reply): Reply {
  if ((reply.status ?? 200) !== 200) return reply;
  const body = bytesOf(reply.body);
  const etag = `W/"${hexDigest('sha1', body)}"`;
  if (request.headers['if-none-match'] === etag) return { status: 304, headers: { etag } };
  return { headers: { ...reply.headers, etag }, body };
}

export function jsonBodyOf(request: Request): unknown {
  try {
    return JSON.parse(request.body);
  } catch {
    return undefined;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
