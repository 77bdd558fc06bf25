import type { McpHosts } from '../mcp/hosts.js';
import type { ServerJson } from '../upstreams/registry.js';
import type { Upstreams } from '../upstreams/upstreams.js';
import { indexOf, publishPackage } from './package.js';
import { publishRepository } from './repository.js';
import { endpointsOf, identityOf, packagesOf, type ServerSpec } from './server-spec.js';

const SCHEMA = 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json';

interface Published {
  spec: ServerSpec;
  server: ServerJson;
  advisoryIds: string[];
}

/** Spreads a server's parts over the stand-ins, and remembers what it said so that it can be changed. */
export class Publisher {
  private readonly published = new Map<string, Published>();

  constructor(
    private readonly upstreams: Upstreams,
    private readonly hosts: McpHosts,
  ) {}

  async publish(spec: ServerSpec): Promise<ServerJson> {
    const identity = identityOf(spec);
    const earlier = this.published.get(spec.name);
    const remotes = await this.publishEndpoints(spec, earlier?.server);
    const repository = publishRepository(this.upstreams, spec);
    const packages = packagesOf(spec).map((one) => publishPackage(this.upstreams, identity, one, repository));

    const advisoryIds = packages.flatMap((one) => one.advisoryIds);
    for (const id of earlier?.advisoryIds ?? []) {
      if (!advisoryIds.includes(id)) this.upstreams.osv.remove(id);
    }

    const server: ServerJson = {
      $schema: SCHEMA,
      name: spec.name,
      description: identity.description,
      version: identity.version,
    };
    if (spec.title) server.title = spec.title;
    if (repository?.entry) server.repository = repository.entry;
    if (packages.length > 0) server.packages = packages.map(({ entry }) => entry);
    if (remotes.length > 0) server.remotes = remotes;
    Object.assign(server, spec.serverJson);

    if (spec.listed !== false) this.upstreams.registry.put(server, spec.publishedAt);
    this.published.set(spec.name, { spec, server, advisoryIds });
    return server;
  }

  /** Signs a server's attestations now, so that no request has to wait for them. */
  async attest({ packages = [] }: ServerJson): Promise<void> {
    for (const { registryType, identifier, version } of packages) {
      const index = indexOf(this.upstreams, registryType);
      const release = index?.releasesOf(identifier).find((candidate) => candidate.version === version);
      if (release) await index?.attest(release);
    }
  }

  specOf(name: string): ServerSpec {
    const published = this.published.get(name);
    if (!published) throw new Error(`Nothing named ${name} was published in the sandbox`);
    return published.spec;
  }

  private async publishEndpoints(
    spec: ServerSpec,
    earlier?: ServerJson,
  ): Promise<{ type: string; url: string }[]> {
    const { id: serverName, version: serverVersion } = identityOf(spec);
    const remotes = [];
    for (const [index, endpoint] of endpointsOf(spec).entries()) {
      const path = `/${spec.name}/${index === 0 ? 'mcp' : `mcp-${index + 1}`}`;
      const served = { serverName, serverVersion, ...endpoint };
      remotes.push({
        type: endpoint.transport ?? (endpoint.behaviour === 'legacy-sse' ? 'sse' : 'streamable-http'),
        url: endpoint.url ?? (await this.hosts.put(path, served, earlier?.remotes?.[index]?.url)),
      });
    }
    return remotes;
  }
}
