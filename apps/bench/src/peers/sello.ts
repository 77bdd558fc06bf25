import { Sweeper, Syncer } from '#intake';
import { ManualClock } from '#kernel';
import type { Variables } from '#runtime';
import { type Server, startServer } from '#server';
import { offer } from '../peer.js';

let server: Server;
let clock: ManualClock;

const api = {
  /** Resolves when it is listening with its read models caught up. */
  async start({ env }: { env: Variables }): Promise<void> {
    clock = new ManualClock(new Date().toISOString());
    server = await startServer({ env, clock, role: 'web', port: 0, host: '127.0.0.1' });
    await server.runtime.catchUp();
  },

  async sync(): Promise<void> {
    await server.runtime.get(Syncer).sync();
  },

  async sweep(options: { all?: boolean }): Promise<number> {
    return (await server.runtime.get(Sweeper).sweep(options)).runs;
  },

  advance: (milliseconds: number): void => clock.advance(milliseconds),
  close: (): Promise<void> => server.close(),
};

export type SelloApi = typeof api;
offer(api);
