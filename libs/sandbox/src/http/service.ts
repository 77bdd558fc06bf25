import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable, pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Now } from '../time.js';
import { answerOf, Faults, type Fault, type FaultOptions } from './faults.js';
import { bytesOf, type Answer, type Reply, type Request } from './messages.js';

export const LOOPBACK = '127.0.0.1';
const SLOW_MS = 2000;

export interface ServiceOptions {
  now: Now;
  latencyMs: number;
  logRequests: boolean;
}

export type LoggedRequest = Pick<Request, 'method' | 'path' | 'headers' | 'body'>;

/** One loopback port with what every stand-in has: latency, faults, fixed replies and a record of its traffic. */
export abstract class Service {
  url = '';
  latencyMs: number;
  requestCount = 0;
  /** The most requests that were waiting for an answer at one time. */
  peakConcurrency = 0;
  /** Filled only when the sandbox was started with `logRequests`. */
  requests: LoggedRequest[] = [];

  protected readonly now: Now;
  private readonly logRequests: boolean;
  private readonly faults = new Faults();
  private readonly fixedReplies = new Map<string, Reply>();
  private waiting = 0;
  // Idle connections stay open, so that no client ever sends on one that is being closed.
  private readonly server = createServer(
    { keepAliveTimeout: 0, headersTimeout: 0, requestTimeout: 0 },
    (incoming, response) => {
      this.handle(incoming, response).catch((error: unknown) => {
        if (!response.headersSent) send(response, { status: 500, body: { message: String(error) } });
      });
    },
  );

  constructor(options: ServiceOptions) {
    this.now = options.now;
    this.latencyMs = options.latencyMs;
    this.logRequests = options.logRequests;
  }

  async listen(): Promise<this> {
    await once(this.server.listen({ port: 0, host: LOOPBACK, backlog: 4096 }), 'listening');
    this.url = `http://${LOOPBACK}:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  async close(): Promise<void> {
    if (!this.server.listening) return;
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }

  /** Switches a fault on. The function returned switches it off. */
  fail(fault: Fault, options: FaultOptions = {}): () => void {
    return this.faults.add(fault, options);
  }

  /** Switches every fault off. */
  recover(): void {
    this.faults.clear();
  }

  /** Serves a fixed reply at a path, whatever the method, query or percent-encoding, until the function returned is called. */
  serve(path: string, body: unknown, reply: Omit<Reply, 'body'> = {}): () => void {
    const key = segmentsOf(path).join('/');
    this.fixedReplies.set(key, { ...reply, body });
    return () => void this.fixedReplies.delete(key);
  }

  forgetRequests(): void {
    this.requestCount = 0;
    this.peakConcurrency = 0;
    this.requests = [];
  }

  protected abstract answer(request: Request): Answer | Promise<Answer>;

  private async handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    this.requestCount += 1;
    this.waiting += 1;
    this.peakConcurrency = Math.max(this.peakConcurrency, this.waiting);
    try {
      const answer = await this.decide(await read(incoming));
      if (response.destroyed) return;
      if (answer === 'hang') await once(response, 'close');
      else send(response, answer);
    } finally {
      this.waiting -= 1;
    }
  }

  private async decide(request: Request): Promise<Answer> {
    const { method, path, headers, body } = request;
    if (this.logRequests) this.requests.push({ method, path, headers, body });
    const fault = this.faults.take(path);
    const delayMs = this.latencyMs + (fault?.fault === 'slow' ? (fault.delayMs ?? SLOW_MS) : 0);
    if (delayMs > 0) await sleep(delayMs, undefined, { ref: false });
    const faulty = fault && answerOf(fault);
    return faulty ?? this.fixedReplies.get(request.segments.join('/')) ?? this.answer(request);
  }
}

async function read(incoming: IncomingMessage): Promise<Request> {
  const { method = 'GET', url: path = '/', headers } = incoming;
  return {
    method,
    path,
    segments: segmentsOf(path),
    query: new URLSearchParams(/\?(.*)/.exec(path)?.[1]),
    headers,
    body: method === 'GET' ? '' : await text(incoming),
  };
}

function segmentsOf(path: string): string[] {
  return path.replace(/\?.*/, '').split('/').slice(1).map(decodeURIComponent);
}

function send(response: ServerResponse, answer: Exclude<Answer, 'hang'>): void {
  if (answer === 'drop') {
    response.socket?.resetAndDestroy();
    return;
  }
  response.setHeader('content-type', 'application/json; charset=utf-8');
  if (answer === 'endless') {
    pipeline(Readable.from(endlessArray()), response, () => undefined);
    return;
  }
  response.statusCode = answer.status ?? 200;
  for (const [name, value] of Object.entries(answer.headers ?? {})) response.setHeader(name, value);
  if (answer.leaveOpen) response.write(bytesOf(answer.body));
  else response.end(bytesOf(answer.body));
}

async function* endlessArray(): AsyncGenerator<string> {
  const items = '0,'.repeat(32_768);
  yield '[';
  for (;;) {
    yield items;
    await sleep(1);
  }
}
