import type { Source } from '#verification/core';
import { declareUpstream, type SourceHost } from '../host.js';
import { type PackageRegistry, packageSources } from '../packages.js';
import { readAttestations } from './read-attestations.js';
import { readPackage } from './read-package.js';

const PYPI = 'https://pypi.org';
/** Not `test.pypi.org`, which is another registry with other owners. */
const PUBLIC_HOSTS = new Set(['pypi.org', 'www.pypi.org', 'pypi.python.org']);

export function pypiSources(host: SourceHost): Source[] {
  return packageSources(pypiRegistry(host));
}

export function pypiRegistry(host: SourceHost): PackageRegistry {
  return {
    registryType: 'pypi',
    upstream: declareUpstream(host, {
      name: 'PyPI',
      setting: 'SELLO_PYPI_URL',
      defaultUrl: PYPI,
      pacing: { concurrency: 1 },
    }),
    isPublicHost: (hostname) => PUBLIC_HOSTS.has(hostname),
    read: readPackage,
    readNewest: (inquiry, name) => readPackage(inquiry, name, null),
    readAttestations,
    pageOf,
    attestationsAnchor: 'files',
  };
}

function pageOf(name: string, version?: string): string {
  const page = `${PYPI}/project/${name}/`;
  return version === undefined ? page : `${page}${encodeURIComponent(version)}/`;
}
