import type { Upstream } from '#net';
import { type Answer, ATTESTATIONS, PACKAGE, type Source } from '#verification/core';
import { declareUpstream, type SourceHost } from '../host.js';
import { Inquiry, type Urgency } from '../inquiry.js';
import { observeReleases, type Ownership, ownershipIn, packageSource } from '../packages.js';
import { readAttestations } from './read-attestations.js';
import { readPackage } from './read-package.js';

const PYPI = 'https://pypi.org';
/** Not `test.pypi.org`, which is another registry with other owners. */
const PUBLIC_HOSTS = new Set(['pypi.org', 'www.pypi.org', 'pypi.python.org']);

export function pypiSources(host: SourceHost): Source[] {
  const upstream = pypiUpstream(host);
  return [
    packageSource({
      registryType: 'pypi',
      upstream,
      isPublicHost: (hostname) => PUBLIC_HOSTS.has(hostname),
      read: readPackage,
      pageOf,
    }),
    {
      id: 'pypi-attestations',
      provides: [ATTESTATIONS],
      needs: [PACKAGE],
      gather: (context) =>
        observeReleases(ATTESTATIONS, ['pypi'], context, async (release, subject) => {
          const inquiry = new Inquiry(upstream, context);
          const answer = await readAttestations(inquiry, release);
          return inquiry.observe(
            ATTESTATIONS,
            subject,
            answer,
            `${pageOf(release.name, release.version)}#files`,
          );
        }),
    },
  ];
}

/** A project's owners, maintainers and organisation, and the repository that its newest version names. */
export async function pypiOwnership(
  host: SourceHost,
  name: string,
  urgency: Urgency,
): Promise<Answer<Ownership>> {
  return ownershipIn(await readPackage(new Inquiry(pypiUpstream(host), urgency), name, null));
}

function pypiUpstream(host: SourceHost): Upstream {
  return declareUpstream(host, {
    name: 'PyPI',
    setting: 'SELLO_PYPI_URL',
    defaultUrl: PYPI,
    pacing: { concurrency: 1 },
  });
}

function pageOf(name: string, version?: string): string {
  const page = `${PYPI}/project/${name}/`;
  return version === undefined ? page : `${page}${encodeURIComponent(version)}/`;
}
