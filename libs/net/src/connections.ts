import { isIP, type LookupFunction, type Socket } from 'node:net';
import { Agent, buildConnector, type Dispatcher } from 'undici';
import { reachOfHost } from './address-guard.js';

type Addresses = (hostname: string) => Promise<string[]>;

/** Longer than an endpoint's deadline, so that a silent host is a timeout rather than a refusal. */
const CONNECT_TIMEOUT_MS = 16_000;
const KEEP_ALIVE_MS = 3000;

/** Kept-alive connections. Each is made to an address that `addresses` gave, with no second look-up. */
export class Connections {
  private readonly sockets = new Set<Socket>();
  private readonly agent: Agent;

  constructor(addresses: Addresses) {
    const connect = buildConnector({
      lookup: lookupWith(addresses),
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: 1500,
      timeout: CONNECT_TIMEOUT_MS,
    }) as (...parameters: Parameters<buildConnector.connector>) => Socket;
    this.agent = new Agent({
      connect: (options, callback) => this.track(connect(options, callback)),
      // Each exchange has one deadline of its own; these two would restart with every chunk.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: KEEP_ALIVE_MS,
      keepAliveMaxTimeout: KEEP_ALIVE_MS,
      maxHeaderSize: 64 * 1024,
    });
  }

  dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): void {
    this.agent.dispatch(options, handler);
  }

  async close(): Promise<void> {
    const destroyed = this.agent.destroy();
    // The agent does not know a socket that is still connecting, and that would keep the process alive.
    for (const socket of this.sockets) socket.destroy(new Error('The network is closed'));
    await destroyed;
  }

  private track(socket: Socket): void {
    this.sockets.add(socket);
    socket.once('close', () => this.sockets.delete(socket));
  }
}

function lookupWith(addresses: Addresses): LookupFunction {
  async function resolve(hostname: string): Promise<string[]> {
    const found = reachOfHost(hostname) === 'localhost' ? ['127.0.0.1', '::1'] : await addresses(hostname);
    if (found.length === 0)
      throw Object.assign(new Error(`${hostname} has no address`), { code: 'ENOTFOUND' });
    return found;
  }
  return (hostname, _options, callback) => {
    resolve(hostname).then(
      (found) =>
        callback(
          null,
          found.map((address) => ({ address, family: isIP(address) })),
        ),
      (error: unknown) => callback(error as NodeJS.ErrnoException, []),
    );
  };
}
