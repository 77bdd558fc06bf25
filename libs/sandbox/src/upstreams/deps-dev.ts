import type { Reply, Request } from '../http/messages.js';
import { Service, type ServiceOptions } from '../http/service.js';
import type { Osv } from './osv.js';
import { normalisePythonName } from './pypi.js';

const NOT_FOUND: Reply = {
  status: 404,
  headers: { 'content-type': 'text/plain' },
  body: 'version not found',
};
const GRAPH = ':dependencies';

/** OSV's name for each type of package that deps.dev knows. */
export const ECOSYSTEMS: Partial<Record<string, string>> = {
  npm: 'npm',
  pypi: 'PyPI',
  cargo: 'crates.io',
  nuget: 'NuGet',
};

export interface Dependency {
  name: string;
  version: string;
  dependencies?: readonly Dependency[];
}

export interface IndexedVersion extends Dependency {
  system: string;
  license?: string | null;
  /** Error text that comes inside a 200, and means that the graph may be wrong. */
  graphError?: string;
}

/** deps.dev's versions and resolved dependency graphs. */
export class DepsDev extends Service {
  private readonly versions = new Map<string, IndexedVersion>();

  constructor(
    options: ServiceOptions,
    private readonly osv: Osv,
  ) {
    super(options);
  }

  put(indexed: IndexedVersion): void {
    this.versions.set(keyOf(indexed.system, indexed.name, indexed.version), indexed);
  }

  remove(system: string, name: string, version: string): void {
    this.versions.delete(keyOf(system, name, version));
  }

  protected answer({ segments }: Request): Reply {
    const [api, systems, system = '', packages, name = '', versions, last = ''] = segments;
    if ([api, systems, packages, versions].join() !== 'v3,systems,packages,versions') return NOT_FOUND;
    const wantsGraph = last.endsWith(GRAPH);
    const indexed = this.versions.get(keyOf(system, name, wantsGraph ? last.slice(0, -GRAPH.length) : last));
    if (!indexed || (wantsGraph && indexed.system === 'nuget')) return NOT_FOUND;
    return { body: wantsGraph ? graphOf(indexed) : this.versionOf(indexed) };
  }

  private versionOf({ system, name, version, license }: IndexedVersion): object {
    const advisories = this.osv.affecting(ECOSYSTEMS[system] ?? system, name, version);
    return {
      versionKey: { system: system.toUpperCase(), name, version },
      licenses: license ? [license] : [],
      advisoryKeys: advisories.map(({ id }) => ({ id })),
      attestations: [],
    };
  }
}

function keyOf(system: string, name: string, version: string): string {
  const lowerCase = system.toLowerCase();
  return `${lowerCase} ${lowerCase === 'pypi' ? normalisePythonName(name) : name} ${version}`;
}

function graphOf(root: IndexedVersion): object {
  const system = root.system.toUpperCase();
  const nodes: object[] = [];
  const edges: object[] = [];

  function visit({ name, version, dependencies = [] }: Dependency, relation: string): void {
    const index = nodes.push({ versionKey: { system, name, version }, relation, errors: [] }) - 1;
    for (const dependency of dependencies) {
      // The service leaves out fields that are zero, so an edge from the root has no fromNode.
      edges.push({
        fromNode: index || undefined,
        toNode: nodes.length,
        requirement: `^${dependency.version}`,
      });
      visit(dependency, index === 0 ? 'DIRECT' : 'INDIRECT');
    }
  }

  visit(root, 'SELF');
  return { nodes, edges, error: root.graphError };
}
