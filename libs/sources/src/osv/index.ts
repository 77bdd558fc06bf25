import {
  ADVISORIES,
  type AdvisoriesData,
  type Advisory,
  type Answer,
  dataOf,
  DEPENDENCIES,
  found,
  PACKAGE,
  type PackageData,
  type Release,
  releaseKey,
  type Source,
} from '#verification/core';
import { declareUpstream, type SourceHost } from '../host.js';
import { Inquiry } from '../inquiry.js';
import { observeReleases } from '../packages.js';
import { jsonAnswer } from '../upstream-answer.js';
import { BatchQuery } from './batch-query.js';
import { advisoryFrom, type Ecosystem, recordSchema, unreadAdvisory } from './record.js';

export function osvSources(host: SourceHost): Source[] {
  const upstream = declareUpstream(host, {
    name: 'OSV',
    setting: 'SELLO_OSV_URL',
    defaultUrl: 'https://api.osv.dev',
    pacing: { concurrency: 16 },
  });
  return [
    {
      id: 'osv',
      provides: [ADVISORIES],
      needs: [PACKAGE, DEPENDENCIES],
      gather: (context) =>
        observeReleases(ADVISORIES, ['npm', 'pypi'], context, async (release, subject) => {
          const inquiry = new Inquiry(upstream, context);
          const dependencies = dataOf(context.evidence.get(DEPENDENCIES, subject))?.nodes.slice(1) ?? [];
          const answer = await readAdvisories(inquiry, release, dependencies);
          const search = `ecosystem=${ecosystemOf(release)}&q=${encodeURIComponent(release.name)}`;
          return inquiry.observe(ADVISORIES, subject, answer, `https://osv.dev/list?${search}`);
        }),
    },
  ];
}

async function readAdvisories(
  inquiry: Inquiry,
  release: PackageData,
  dependencies: Release[],
): Promise<Answer<AdvisoriesData>> {
  const ecosystem = ecosystemOf(release);
  const { name, version, latestVersion } = release;
  const installed = distinct([release, ...dependencies]);
  const newest = latestVersion === version ? [] : [{ name, version: latestVersion }];
  const query = new BatchQuery(inquiry, ecosystem);
  const outage = await query.run(distinct([release, ...newest, ...installed]));
  if (outage) return outage;

  function advisoriesOf(releases: Release[]): Promise<Advisory[]> {
    return Promise.all(
      releases.flatMap((each) => query.idsFor(each).map((id) => readAdvisory(inquiry, ecosystem, id, each))),
    );
  }
  const [ofInstalled, ofNewest] = await Promise.all([advisoriesOf(installed), advisoriesOf(newest)]);
  return found({ advisories: ofInstalled, newest: ofNewest, refused: query.refused });
}

/** A record that fails is kept as unread, so that a critical one beside it still counts at once. */
async function readAdvisory(
  inquiry: Inquiry,
  ecosystem: Ecosystem,
  id: string,
  affects: Release,
): Promise<Advisory> {
  const record = jsonAnswer(
    inquiry.upstream,
    await inquiry.get(`/v1/vulns/${encodeURIComponent(id)}`),
    recordSchema,
  );
  if (record.status !== 'found' || record.data.id !== id) return unreadAdvisory(id, affects);
  return advisoryFrom(record.data, ecosystem, affects);
}

function ecosystemOf({ registryType }: PackageData): Ecosystem {
  return registryType === 'pypi' ? 'PyPI' : 'npm';
}

function distinct(releases: Release[]): Release[] {
  return [
    ...new Map(
      releases.map(({ name, version }) => [releaseKey({ name, version }), { name, version }]),
    ).values(),
  ];
}
