import { setMaxListeners } from 'node:events';
import { reachOfHost } from './address-guard.js';
import { Connections } from './connections.js';
import { DirectResolver, type DnsResolver, systemAddresses } from './dns.js';
import { exchange } from './exchange.js';
import { GuardedClient } from './guarded/guarded-client.js';
import { pause } from './pause.js';
import { EtagCache } from './upstream/etag-cache.js';
import { Impatience } from './upstream/impatience.js';
import type { UpstreamOptions } from './upstream/options.js';
import { SharedReplies } from './upstream/shared-replies.js';
import { Upstream } from './upstream/upstream.js';

export interface NetworkOptions {
  /** Contact only loopback and the upstreams that were set explicitly. */
  offline: boolean;
  /** Let strangers' URLs reach loopback, over plain HTTP too. */
  allowLocal: boolean;
  userAgent: string;
  /** Where ETags and their replies are kept. Without it they are kept in memory. */
  cacheFile?: string;
  /** How many strangers' hosts may have a request in flight. Default 64. */
  hostsAtOnce?: number;
  resolver?: DnsResolver;
}

const DEFAULT_HOSTS_AT_ONCE = 64;
const WITNESS_TIMEOUT_MS = 4000;
const WITNESS_HOLDS_MS = 5000;

/** All of a process's outbound HTTP and DNS. */
export class Network {
  /** For URLs and names that strangers chose. */
  readonly guarded: GuardedClient;
  private readonly clients: Upstream[] = [];
  private readonly direct = new DirectResolver();
  private readonly closing = new AbortController();
  private readonly replies = new SharedReplies();
  private readonly impatience = new Impatience();
  private readonly connections: Connections;
  private readonly etags: EtagCache;
  private down?: { answer: Promise<boolean>; holdsUntil: number };

  constructor(private readonly options: NetworkOptions) {
    const { offline, allowLocal, userAgent, resolver, hostsAtOnce = DEFAULT_HOSTS_AT_ONCE } = options;
    setMaxListeners(0, this.closing.signal);
    this.connections = new Connections((name) => resolver?.addresses(name) ?? systemAddresses(name));
    this.etags = new EtagCache(options.cacheFile);
    this.guarded = new GuardedClient({
      offline,
      allowLocal,
      userAgent,
      hostsAtOnce,
      resolver: resolver ?? this.direct,
    });
  }

  /** Every upstream declared so far, for metrics and diagnosis. */
  get upstreams(): readonly Upstream[] {
    return this.clients;
  }

  /** When the last of the rate limits now in force ends (epoch ms). */
  get pausedUntil(): number | null {
    const ends = this.clients.flatMap(({ pausedUntil }) => pausedUntil ?? []);
    return ends.length > 0 ? Math.max(...ends) : null;
  }

  upstream(options: UpstreamOptions): Upstream {
    const { connections, etags, replies, impatience } = this;
    const { offline, userAgent } = this.options;
    const commons = {
      offline,
      userAgent,
      connections,
      etags,
      replies,
      impatience,
      closing: this.closing.signal,
    };
    const client = new Upstream(options, commons);
    this.clients.push(client);
    return client;
  }

  /** Resolves once no upstream is paused by a rate limit, or on the signal, or when the network closes. */
  async whenUnpaused(signal?: AbortSignal): Promise<void> {
    const stop = (): AbortSignal => AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
    for (let end = this.pausedUntil; end !== null && !stop().aborted; end = this.pausedUntil) {
      await pause(end - Date.now(), stop());
    }
  }

  /**
   * Whether our own network is down: not one public upstream answers. Ask before blaming a stranger's host
   * for silence. Local upstreams prove nothing, so with only those the answer is no.
   */
  isDown(): Promise<boolean> {
    if (this.options.offline || this.closing.signal.aborted) return Promise.resolve(true);
    if (this.down === undefined || Date.now() >= this.down.holdsUntil)
      this.down = { answer: this.noWitnessAnswers(), holdsUntil: Date.now() + WITNESS_HOLDS_MS };
    return this.down.answer;
  }

  /** Ends every request and wait. Nothing is left to keep the process alive. */
  async close(): Promise<void> {
    this.closing.abort();
    this.direct.cancel();
    await Promise.all([this.connections.close(), this.guarded.close(), this.etags.close()]);
  }

  private async noWitnessAnswers(): Promise<boolean> {
    const witnesses = this.clients
      .map(({ baseUrl }) => new URL(baseUrl))
      .filter(({ hostname }) => reachOfHost(hostname) === 'public');
    const headers = { 'user-agent': this.options.userAgent };
    for (const batch of [witnesses.slice(0, 1), witnesses.slice(1)]) {
      const results = await Promise.all(
        batch.map((url) =>
          exchange(
            this.connections,
            { url, method: 'HEAD', headers, timeoutMs: WITNESS_TIMEOUT_MS / 2, maxBytes: 0 },
            () => 'skip',
          ),
        ),
      );
      if (results.some(({ ok }) => ok)) return false;
    }
    return witnesses.length > 0;
  }
}
