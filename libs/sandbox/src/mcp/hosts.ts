import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { LOOPBACK, type ServiceOptions } from '../http/service.js';
import type { EndpointSpec } from './endpoint.js';
import { McpHost } from './host.js';

/** The hosts of the simulated MCP servers, by label. Each starts listening when it is first needed. */
export class McpHosts {
  private readonly hosts = new Map<string, Promise<McpHost>>();
  private portHolder: Promise<Socket> | undefined;

  constructor(private readonly options: ServiceOptions) {}

  host(label = 'shared'): Promise<McpHost> {
    const host = this.hosts.get(label) ?? new McpHost(this.options).listen();
    this.hosts.set(label, host);
    return host;
  }

  all(): Promise<McpHost[]> {
    return Promise.all(this.hosts.values());
  }

  /** Serves an endpoint and gives its URL. One that was served before keeps its URL even when it stops connecting. */
  async put(path: string, spec: EndpointSpec, earlierUrl?: string): Promise<string> {
    const host = await this.host(spec.host);
    const url = host.put(path, spec);
    if (spec.behaviour !== 'connect' || earlierUrl === url) return url;
    return `http://${LOOPBACK}:${await this.refusingPort(host)}${path}`;
  }

  async close(): Promise<void> {
    (await this.portHolder)?.destroy();
    await Promise.all((await this.all()).map((host) => host.close()));
  }

  /** A port that is merely free could be taken by another process. The near end of a connection stays ours, and refuses. */
  private async refusingPort(host: McpHost): Promise<string> {
    this.portHolder ??= holdPort(host);
    return String((await this.portHolder).localPort);
  }
}

async function holdPort(host: McpHost): Promise<Socket> {
  const socket = connect({ host: LOOPBACK, port: Number(new URL(host.url).port), localAddress: LOOPBACK });
  await once(socket, 'connect');
  return socket.on('error', () => socket.destroy());
}
