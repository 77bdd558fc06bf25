import type { Refusal } from './address-guard.js';

/** Names are lower case, and a repeated header is joined with commas. */
export type HeaderMap = Readonly<Record<string, string | undefined>>;

export interface Head {
  status: number;
  headers: HeaderMap;
  /** The URL that answered, after any redirects. */
  url: string;
}

export interface Reply extends Head {
  ok: true;
  /** Decoded. It may be shared with other callers, so leave it unchanged. */
  body: Buffer;
  /** RFC 3339. Older than now when an earlier look-up was shared. */
  observedAt: string;
}

/** `head` is set when the status and headers arrived before the trouble. */
export type Failure = { ok: false; head?: Head } & (
  | { kind: 'offline' | 'timeout' | 'too-large' | 'unreadable' | 'server-error' }
  /** DNS, TLS or the socket. `dropped` means that a connection was made and then lost. */
  | { kind: 'connect'; code: string; dropped: boolean }
  /** `until` is RFC 3339. */
  | { kind: 'rate-limited'; until: string }
  /** The address guard said no, and nothing was sent. */
  | { kind: 'refused'; reason: Refusal }
  /** A redirect that we do not follow. Its target was not requested. */
  | { kind: 'redirect'; target: string }
);

export type Result = Reply | Failure;

export function replyOf({ status, headers, url }: Head, body: Buffer): Reply {
  return { ok: true, status, headers, url, body, observedAt: new Date().toISOString() };
}

/** What a request gets once the network has been closed. */
export const CLOSED: Failure = { ok: false, kind: 'offline' };
