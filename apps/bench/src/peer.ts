import { fork } from 'node:child_process';
import { once } from 'node:events';

type Methods = Record<string, (argument: never) => unknown>;

/** Another process, and the functions that it offers. */
export interface Peer<Api extends Methods> {
  call<Name extends keyof Api>(
    name: Name,
    ...argument: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>>;
  stop(): Promise<void>;
}

interface Call {
  id: number;
  name: string;
  argument: unknown;
}

/** Starts a module of `peers/`, so that what is measured never shares a process with its load. */
export async function startPeer<Api extends Methods>(name: string): Promise<Peer<Api>> {
  const child = fork(new URL(`peers/${name}.js`, import.meta.url), {
    env: { SELLO_OFFLINE: '1' },
    serialization: 'advanced',
  });
  const exited = once(child, 'exit');
  const died = exited.then(() => Promise.reject(new Error(`The ${name} process ended`)));
  const waiting = new Map<number, (result: never) => void>();
  await Promise.race([once(child, 'message'), died]);
  child.on('message', ({ id, result }: { id: number; result: never }) => waiting.get(id)?.(result));
  return {
    call(method, ...[argument]) {
      const id = waiting.size;
      const answered = new Promise<never>((resolve) => waiting.set(id, resolve));
      child.send({ id, name: method, argument });
      return Promise.race([answered, died]);
    },
    async stop() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

/** The other side of `startPeer`. An error ends the process, which the caller notices. */
export function offer(api: Methods): void {
  process.on('disconnect', () => process.exit());
  process.on('message', ({ id, name, argument }: Call) => {
    void Promise.resolve(api[name]?.(argument as never)).then((result) => process.send?.({ id, result }));
  });
  process.send?.('ready');
}
