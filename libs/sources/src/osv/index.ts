import type { Upstream } from '#net';
import {
  ADVISORIES,
  type AdvisoriesData,
  type Advisory,
  type Answer,
  dataOf,
  DEPENDENCIES,
  type EvidenceReader,
  found,
  type GatherContext,
  NEWEST_RELEASE,
  type Observation,
  observe,
  PACKAGE,
  type PackageData,
  packageKey,
  type Release,
  releaseKey,
  type Source,
} from '#verification/core';
import { declareUpstream, type SourceHost } from '../host.js';
import { Inquiry } from '../inquiry.js';
import { packagesOf } from '../packages.js';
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
      needs: [PACKAGE, NEWEST_RELEASE, DEPENDENCIES],
      async gather(context) {
        const subjects = packagesOf(context.listing, ['npm', 'pypi']).map(packageKey);
        return (await Promise.all(subjects.map((each) => observeAdvisories(upstream, each, context)))).flat();
      },
    },
  ];
}

/** What to ask OSV about one package. */
interface Question {
  newest: Pick<PackageData, 'registryType' | 'name' | 'version'>;
  /** The listed version and its dependencies; empty if that version cannot be had. */
  installed: Release[];
}

async function observeAdvisories(
  upstream: Upstream,
  subject: string,
  context: GatherContext,
): Promise<Observation[]> {
  const question = questionOn(subject, context.evidence);
  if (!question) return [];
  if (question.status !== 'found') return [observe(ADVISORIES, subject, question, null)];
  const inquiry = new Inquiry(upstream, context);
  const answer = await readAdvisories(inquiry, question.data);
  const { newest } = question.data;
  const search = `ecosystem=${ecosystemOf(newest)}&q=${encodeURIComponent(newest.name)}`;
  return [inquiry.observe(ADVISORIES, subject, answer, `https://osv.dev/list?${search}`)];
}

function questionOn(subject: string, evidence: EvidenceReader): Answer<Question> | undefined {
  const listed = evidence.get(PACKAGE, subject);
  if (listed?.status === 'found') {
    const dependencies = dataOf(evidence.get(DEPENDENCIES, subject))?.nodes.slice(1) ?? [];
    const newest = { ...listed.data, version: listed.data.latestVersion };
    return found({ newest, installed: distinct([listed.data, ...dependencies]) });
  }
  const newest = evidence.get(NEWEST_RELEASE, subject);
  if (newest?.status === 'found') return found({ newest: newest.data, installed: [] });
  return newest?.status === 'unavailable' ? newest : listed;
}

async function readAdvisories(inquiry: Inquiry, question: Question): Promise<Answer<AdvisoriesData>> {
  const ecosystem = ecosystemOf(question.newest);
  const { installed } = question;
  const listed = installed.slice(0, 1);
  const newest = listed[0]?.version === question.newest.version ? [] : distinct([question.newest]);
  const query = new BatchQuery(inquiry, ecosystem);
  const outage = await query.run(distinct([...listed, ...newest, ...installed]));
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

function ecosystemOf({ registryType }: Question['newest']): Ecosystem {
  return registryType === 'pypi' ? 'PyPI' : 'npm';
}

function distinct(releases: Release[]): Release[] {
  return [
    ...new Map(
      releases.map(({ name, version }) => [releaseKey({ name, version }), { name, version }]),
    ).values(),
  ];
}
