import { describe, expect, it } from '@jest/globals';
import { found, REPOSITORY, SCORECARD } from '#verification/core';
import {
  EvidenceTable,
  listingWith,
  repositoryData,
  unfound,
} from '../../../../tests/support/evidence-table.js';
import { gather, OUTAGES, reply, scriptedUpstream } from '../../../../tests/support/scripted-upstream.js';
import { scorecardSources } from './index.js';

const PROJECT = '/projects/github.com/NewCo/Notes';

async function lookUp(
  routes,
  repository = found(repositoryData({ path: 'NewCo/Notes' })),
  key = 'github.com/acme/notes',
) {
  const { host } = await scriptedUpstream(routes);
  const listing = listingWith({ repository: { url: key, subfolder: null } });
  const evidence = await gather(
    scorecardSources(host),
    listing,
    new EvidenceTable().set(REPOSITORY, key, repository),
  );
  return evidence.get(SCORECARD, key);
}

describe('a Scorecard result', () => {
  it('is asked for under the repository’s true name, and keeps only the scores', async () => {
    const checks = [
      { name: 'Fuzzing', score: -1, details: null },
      { name: 'CI-Tests', score: 9, reason: 'ok' },
    ];
    const answer = await lookUp({
      [PROJECT]: { date: '2025-05-01', repo: { commit: 'abc' }, score: 6.4, checks },
    });
    expect(answer.data).toEqual({
      score: 6.4,
      date: '2025-05-01',
      commit: 'abc',
      checks: [
        { name: 'CI-Tests', score: 9 },
        { name: 'Fuzzing', score: -1 },
      ],
    });
  });

  it('is asked for on whichever forge holds the repository', async () => {
    const repository = found(repositoryData({ host: 'gitlab.com' }));
    const answer = await lookUp(
      { '/projects/gitlab.com/acme/notes': { score: -1 } },
      repository,
      'gitlab.com/acme/notes',
    );
    expect(answer.data.score).toBe(-1);
  });

  it('is absent for a repository that was never scanned', async () => {
    expect((await lookUp({})).status).toBe('absent');
  });

  it('repeats the status of a repository that was not found', async () => {
    expect(await lookUp({}, unfound('unavailable'))).toEqual(unfound('unavailable'));
  });

  it.each([...OUTAGES, ['a score off the scale', reply(200, { score: 70 })]])(
    'is unavailable on %s',
    async (_, outage) => {
      expect((await lookUp({ [PROJECT]: outage })).status).toBe('unavailable');
    },
  );
});
