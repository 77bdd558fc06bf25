import { gzipSync } from 'node:zlib';
import type { Answer } from './messages.js';

const MIB = 1024 * 1024;
const HUGE_MIB = 64;
const BOMB_MIB = 1024;
const NESTING = 200_000;

export const FAULTS = [
  'down',
  'server-error',
  'slow',
  'hang',
  'rate-limited',
  'bad-token',
  'nonsense',
  'huge',
  'endless',
  'deeply-nested',
  'gzip-bomb',
] as const;

export type Fault = (typeof FAULTS)[number];

export interface FaultOptions {
  /** Only requests whose path, as sent, contains this text or matches this pattern. */
  path?: string | RegExp;
  /** Only the next so many requests. */
  times?: number;
  /** How long `slow` waits before the usual answer; 2,000 unless given. */
  delayMs?: number;
  /** The Retry-After of `rate-limited`; 60 unless given. */
  retryAfterSeconds?: number;
}

export interface ActiveFault extends FaultOptions {
  fault: Fault;
}

/** The faults that are switched on at one service. The newest that matches a request wins. */
export class Faults {
  private active: ActiveFault[] = [];

  add(fault: Fault, options: FaultOptions): () => void {
    const entry = { ...options, fault };
    this.active.unshift(entry);
    return () => {
      this.active = this.active.filter((other) => other !== entry);
    };
  }

  clear(): void {
    this.active = [];
  }

  take(path: string): ActiveFault | undefined {
    const entry = this.active.find((candidate) => appliesTo(candidate, path));
    if (entry?.times !== undefined) entry.times -= 1;
    return entry;
  }
}

function appliesTo({ path: wanted = '', times }: ActiveFault, path: string): boolean {
  if (times === 0) return false;
  return typeof wanted === 'string' ? path.includes(wanted) : path.search(wanted) >= 0;
}

/** What the fault answers in the service's place. `slow` leaves the answer to the service. */
export function answerOf({ fault, retryAfterSeconds = 60 }: ActiveFault): Answer | undefined {
  switch (fault) {
    case 'slow':
      return undefined;
    case 'down':
      return 'drop';
    case 'hang':
    case 'endless':
      return fault;
    case 'server-error':
      return { status: 503, headers: { 'content-type': 'text/html' }, body: '<h1>Service Unavailable</h1>' };
    case 'rate-limited':
      return {
        status: 429,
        headers: { 'retry-after': String(retryAfterSeconds) },
        body: { message: 'Rate limit exceeded' },
      };
    case 'bad-token':
      return { status: 401, body: { message: 'Bad credentials' } };
    case 'nonsense':
      return { body: Buffer.from('{"almost": json\xff\xfe\x00', 'latin1') };
    case 'huge':
      return { body: hugeJson() };
    case 'deeply-nested':
      return { body: '['.repeat(NESTING) + ']'.repeat(NESTING) };
    case 'gzip-bomb':
      return { headers: { 'content-encoding': 'gzip' }, body: gzipBomb() };
  }
}

let huge: Buffer | undefined;

function hugeJson(): Buffer {
  if (!huge) {
    huge = Buffer.alloc(HUGE_MIB * MIB, 'x');
    huge.write('{"padding":"');
    huge.write('"}', huge.length - 2);
  }
  return huge;
}

/** Gzip members may follow one another, so the bomb is made without ever holding what it expands to. */
function gzipBomb(): Buffer {
  const member = gzipSync(Buffer.alloc(MIB, ' '));
  return Buffer.concat(Array.from({ length: BOMB_MIB }, () => member));
}
