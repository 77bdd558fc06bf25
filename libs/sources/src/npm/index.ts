import { defaultUrl } from 'registry-url';
import type { Upstream } from '#net';
import { type Answer, ATTESTATIONS, PACKAGE, type Source } from '#verification/core';
import { declareUpstream, type SourceHost } from '../host.js';
import { Inquiry, type Urgency } from '../inquiry.js';
import { observeReleases, type Ownership, ownershipIn, packageSource } from '../packages.js';
import { readAttestations } from './read-attestations.js';
import { readPackage } from './read-package.js';

export function npmSources(host: SourceHost): Source[] {
  const upstream = npmUpstream(host);
  return [
    packageSource({ registryType: 'npm', upstream, isPublicHost, read: readPackage, pageOf }),
    {
      id: 'npm-attestations',
      provides: [ATTESTATIONS],
      needs: [PACKAGE],
      gather: (context) =>
        observeReleases(ATTESTATIONS, ['npm'], context, async (release, subject) => {
          const inquiry = new Inquiry(upstream, context);
          const answer = await readAttestations(inquiry, release);
          return inquiry.observe(
            ATTESTATIONS,
            subject,
            answer,
            `${pageOf(release.name, release.version)}#provenance`,
          );
        }),
    },
  ];
}

/** A package's maintainers, and the repository that its newest version names. */
export async function npmOwnership(
  host: SourceHost,
  name: string,
  urgency: Urgency,
): Promise<Answer<Ownership>> {
  return ownershipIn(await readPackage(new Inquiry(npmUpstream(host), urgency), name, null));
}

function npmUpstream(host: SourceHost): Upstream {
  return declareUpstream(host, {
    name: 'npm',
    setting: 'SELLO_NPM_URL',
    defaultUrl,
    pacing: { concurrency: 8 },
  });
}

function isPublicHost(hostname: string): boolean {
  return /(^|\.)npmjs\.(com|org)$/.test(hostname);
}

function pageOf(name: string, version?: string): string {
  const page = `https://www.npmjs.com/package/${name}`;
  return version === undefined ? page : `${page}/v/${encodeURIComponent(version)}`;
}
