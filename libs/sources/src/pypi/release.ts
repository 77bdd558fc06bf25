import { z } from 'zod';
import { type PackageData, parseRepository } from '#verification/core';
import { lenient, lenientText, sortedSet } from '../lenient.js';
import { spdxExpression } from '../licenses/spdx-expression.js';

const infoSchema = z.object({
  version: z.string().min(1),
  summary: lenientText,
  description: lenient(z.string()),
  project_urls: lenient(z.record(z.string(), lenientText)),
  home_page: lenientText,
  license_expression: lenientText,
  license: lenientText,
});

export const releaseSchema = z.object({
  info: infoSchema,
  urls: z.array(z.object({ filename: z.string(), digests: z.object({ sha256: z.string() }) })).nullish(),
  ownership: lenient(
    z.object({ roles: lenient(z.array(z.object({ user: lenientText }))), organization: lenientText }),
  ),
});

export type PypiRelease = z.infer<typeof releaseSchema>;

const SOURCE_LABELS = ['source', 'repository', 'sourcecode', 'github', 'code'];
const FORGES = new Set(['github.com', 'gitlab.com', 'bitbucket.org', 'codeberg.org']);
/** Pages of a forge that look like `owner/name`. */
const NOT_A_REPOSITORY = /^(sponsors|orgs|users|apps|marketplace|topics)\//i;

export function describeRelease(name: string, release: PypiRelease, latestVersion: string): PackageData {
  const { info, urls, ownership } = release;
  const url = repositoryUrl(info);
  const owners = [...(ownership?.roles ?? []).map(({ user }) => user), ownership?.organization];
  return {
    registryType: 'pypi',
    name,
    version: info.version,
    latestVersion,
    description: info.summary,
    repository: url === undefined ? null : { url, subfolder: null },
    license: spdxExpression(info.license_expression) ?? spdxExpression(info.license),
    owners: sortedSet(owners.flatMap((owner) => owner ?? [])),
    artifacts: (urls ?? [])
      .map(({ filename, digests }) => ({
        name: filename,
        algorithm: 'sha256',
        digest: digests.sha256.toLowerCase(),
      }))
      .sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
}

/** A link labelled as source may be on any host. A home page counts only on a forge: most are just sites. */
function repositoryUrl({
  project_urls: links,
  home_page: homePage,
}: PypiRelease['info']): string | undefined {
  const sources = SOURCE_LABELS.flatMap((label) => linksLabelled(label, links ?? {}));
  const homePages = [...linksLabelled('homepage', links ?? {}), ...(homePage === null ? [] : [homePage])];
  return (
    sources.find((url) => hostOfRepository(url) !== null) ??
    homePages.find((url) => FORGES.has(hostOfRepository(url) ?? ''))
  );
}

function linksLabelled(label: string, links: Record<string, string | null>): string[] {
  return Object.entries(links)
    .filter(([written]) => written.toLowerCase().replace(/[^a-z0-9]/g, '') === label)
    .flatMap(([, url]) => url ?? []);
}

function hostOfRepository(url: string): string | null {
  const ref = parseRepository(url);
  return ref && !NOT_A_REPOSITORY.test(ref.path) ? ref.host : null;
}
