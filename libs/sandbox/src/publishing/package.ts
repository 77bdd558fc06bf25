import { ECOSYSTEMS } from '../upstreams/deps-dev.js';
import type { PackageIndex, PackageRelease } from '../upstreams/package-index.js';
import { normalisePythonName } from '../upstreams/pypi.js';
import type { ServerJson } from '../upstreams/registry.js';
import type { Upstreams } from '../upstreams/upstreams.js';
import type { PublishedRepository } from './repository.js';
import { defaultReadmeOf, type DependencySpec, type Identity, type PackageSpec } from './server-spec.js';

const STDIO = { type: 'stdio' };
const CLEAN_DEPENDENCIES: readonly DependencySpec[] = [
  {
    name: 'example-transport',
    version: '2.4.1',
    dependencies: [{ name: 'example-framing', version: '1.0.3' }],
  },
  { name: 'example-schema', version: '3.2.0' },
];

export type PackageEntry = NonNullable<ServerJson['packages']>[number];

export interface PublishedPackage {
  entry: PackageEntry;
  advisoryIds: string[];
}

/** Puts a package on its registry, its graph on deps.dev and its advisories on OSV. */
export function publishPackage(
  upstreams: Upstreams,
  identity: Identity,
  spec: PackageSpec,
  repository: PublishedRepository | undefined,
): PublishedPackage {
  const { registry: system = 'npm', dependencies = CLEAN_DEPENDENCIES, advisories } = spec;
  const release = releaseOf(identity, spec, repository);
  const { name, version, license } = release;

  const index = indexOf(upstreams, system);
  if (spec.missing) index?.remove(name);
  else index?.put(release);

  const entry = { registryType: system, identifier: name, version, transport: STDIO };
  const ecosystem = ECOSYSTEMS[system];
  if (!ecosystem) return { entry, advisoryIds: [] };

  if (dependencies === null || spec.missing) upstreams.depsDev.remove(system, name, version);
  else upstreams.depsDev.put({ system, name, version, license, dependencies });
  const root = { name, version, advisories, dependencies: dependencies ?? [] };
  return { entry, advisoryIds: publishAdvisories(upstreams, ecosystem, root) };
}

export function indexOf(upstreams: Upstreams, registry: string): PackageIndex | undefined {
  return registry === 'npm' || registry === 'pypi' ? upstreams[registry] : undefined;
}

function releaseOf(
  identity: Identity,
  spec: PackageSpec,
  repository: PublishedRepository | undefined,
): PackageRelease {
  const { license = 'MIT', readme = defaultReadmeOf(identity), attestation = 'valid' } = spec;
  return {
    name: spec.name ?? defaultNameOf(identity, spec.registry),
    version: spec.version ?? identity.version,
    description: identity.description,
    repository: spec.repository === undefined ? repository?.url : spec.repository,
    license,
    readme,
    owners: spec.owners ?? [identity.owner.toLowerCase()],
    mcpName: identity.name,
    deprecated: spec.deprecated,
    provenance: attestation &&
      repository && { attestation, repositoryUrl: repository.url, repositoryId: repository.id },
  };
}

function defaultNameOf({ owner, id }: Identity, registry = 'npm'): string {
  if (registry === 'npm') return `@${owner}/${id}`.toLowerCase();
  return (registry === 'oci' ? `containers.example/${owner}/${id}` : `${owner}-${id}`).toLowerCase();
}

function publishAdvisories(upstreams: Upstreams, ecosystem: string, node: DependencySpec): string[] {
  const { advisories = [], dependencies = [] } = node;
  const name = ecosystem === 'PyPI' ? normalisePythonName(node.name) : node.name;
  return [
    ...advisories.map((advisory) => upstreams.osv.advise({ ...advisory, ecosystem, name })),
    ...dependencies.flatMap((dependency) => publishAdvisories(upstreams, ecosystem, dependency)),
  ];
}
