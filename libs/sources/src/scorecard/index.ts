import { z } from 'zod';
import type { Upstream } from '#net';
import {
  type GatherContext,
  type Observation,
  observe,
  PACKAGE,
  REPOSITORY,
  repositoryKey,
  SCORECARD,
  type Source,
  text,
} from '#verification/core';
import { judgedIn } from '../forge.js';
import { declareUpstream, type SourceHost } from '../host.js';
import { Inquiry } from '../inquiry.js';
import { lenient, lenientText } from '../lenient.js';

const INCONCLUSIVE = -1;

const NEVER_SCANNED = text(
  'OpenSSF Scorecard has not scanned this repository',
  'OpenSSF Scorecard no ha analizado este repositorio',
);

const resultSchema = z
  .object({
    score: z.union([z.literal(INCONCLUSIVE), z.number().min(0).max(10)]),
    date: lenientText,
    repo: lenient(z.object({ commit: lenientText })),
    checks: lenient(z.array(z.object({ name: z.string(), score: z.number() }))),
  })
  .transform(({ score, date, repo, checks }) => ({
    score,
    date: date ?? '',
    commit: repo?.commit ?? null,
    checks: (checks ?? []).sort((a, b) => (a.name < b.name ? -1 : 1)),
  }));

export function scorecardSources(host: SourceHost): Source[] {
  const upstream = declareUpstream(host, {
    name: 'OpenSSF Scorecard',
    setting: 'SELLO_SCORECARD_URL',
    defaultUrl: 'https://api.scorecard.dev',
    pacing: { concurrency: 8 },
  });
  return [
    {
      id: 'scorecard',
      provides: [SCORECARD],
      needs: [PACKAGE, REPOSITORY],
      gather: (context) => observeScorecard(upstream, context),
    },
  ];
}

async function observeScorecard(upstream: Upstream, context: GatherContext): Promise<Observation[]> {
  const judged = judgedIn(context);
  if (!judged) return [];
  const { ref, answer: repository } = judged;
  if (repository.status !== 'found') return [observe(SCORECARD, repositoryKey(ref), repository, null)];
  // The service is case-sensitive and knows no renames, so it is asked under the forge's own spelling.
  const project = `${repository.data.host}/${repository.data.path}`;
  const inquiry = new Inquiry(upstream, context);
  const answer = inquiry.readComposed(await inquiry.get(`/projects/${project}`), resultSchema, NEVER_SCANNED);
  return [
    inquiry.observe(SCORECARD, repositoryKey(ref), answer, `https://scorecard.dev/viewer/?uri=${project}`),
  ];
}
