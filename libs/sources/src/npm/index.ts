import { defaultUrl } from 'registry-url';
import type { Source } from '#verification/core';
import { declareUpstream, type SourceHost } from '../host.js';
import { type PackageRegistry, packageSources } from '../packages.js';
import { readAttestations } from './read-attestations.js';
import { readPackage, readRelease } from './read-package.js';

export function npmSources(host: SourceHost): Source[] {
  return packageSources(npmRegistry(host));
}

export function npmRegistry(host: SourceHost): PackageRegistry {
  return {
    registryType: 'npm',
    upstream: declareUpstream(host, {
      name: 'npm',
      setting: 'SELLO_NPM_URL',
      defaultUrl,
      pacing: { concurrency: 8 },
    }),
    isPublicHost: (hostname) => /(^|\.)npmjs\.(com|org)$/.test(hostname),
    read: readPackage,
    readNewest: (inquiry, name) => readRelease(inquiry, name, null),
    readAttestations,
    pageOf,
    attestationsAnchor: 'provenance',
  };
}

function pageOf(name: string, version?: string): string {
  const page = `https://www.npmjs.com/package/${name}`;
  return version === undefined ? page : `${page}/v/${encodeURIComponent(version)}`;
}
