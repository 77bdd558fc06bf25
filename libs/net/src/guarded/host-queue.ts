import { bareHost } from '../address-guard.js';
import { Slots } from '../slots.js';

/** One request at a time to a host, which is a name and a port, and only so many hosts at once. */
export class HostQueue {
  private readonly hosts = new Map<string, Slots>();
  private readonly busyHosts: Slots;

  constructor(hostsAtOnce: number) {
    this.busyHosts = new Slots(hostsAtOnce);
  }

  async run<T>(url: URL, request: () => Promise<T>): Promise<T> {
    const key = `${bareHost(url.hostname)} ${url.port || url.protocol}`;
    const host = this.hosts.get(key) ?? new Slots(1);
    this.hosts.set(key, host);
    // The host's turn comes first, so that the queue for a slow host takes up one shared slot, not all of them.
    await host.take();
    await this.busyHosts.take();
    try {
      return await request();
    } finally {
      this.busyHosts.release();
      host.release();
      if (host.idle) this.hosts.delete(key);
    }
  }
}
