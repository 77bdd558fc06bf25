import { Sweeper, Syncer } from '#intake';
import { ManualClock } from '#kernel';
import type { Role, Variables } from '#runtime';
import { type Server, startServer } from '#server';
import { offer } from '../peer.js';

let server: Server;
let clock: ManualClock;

const api = {
  /** Resolves when it is listening with its read models caught up. */
  async start({ env, role = 'web' }: { env: Variables; role?: Role }): Promise<string> {
    clock = new ManualClock(new Date().toISOString());
    server = await startServer({ env, clock, role, port: 0, host: '127.0.0.1' });
    await server.runtime.catchUp();
    return server.url;
  },

  async sync(): Promise<void> {
    await server.runtime.get(Syncer).sync();
  },

  async sweep(options: { all?: boolean }): Promise<number> {
    return (await server.runtime.get(Sweeper).sweep(options)).runs;
  },

  advance: (milliseconds: number): void => clock.advance(milliseconds),
  peakMegabytes: (): number => process.resourceUsage().maxRSS / 1024,
  close: (): Promise<void> => server.close(),
};

export type SelloApi = typeof api;
offer(api);
