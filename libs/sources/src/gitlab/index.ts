import type { Source } from '#verification/core';
import { encodePath, forgeSources } from '../forge.js';
import { declareUpstream, type SourceHost } from '../host.js';
import { GITLAB_HOST, readActivity, readProject } from './read-project.js';
import { readReadme } from './read-readme.js';

export function gitlabSources(host: SourceHost): Source[] {
  return forgeSources({
    id: 'gitlab',
    host: GITLAB_HOST,
    upstream: declareUpstream(host, {
      name: 'GitLab',
      setting: 'SELLO_GITLAB_URL',
      defaultUrl: `https://${GITLAB_HOST}`,
      token: host.env.GITLAB_TOKEN,
      pacing: { perMinute: 360, concurrency: 4 },
    }),
    repository: readProject,
    activity: readActivity,
    readme: readReadme,
    historyPage: ({ path }) => `https://${GITLAB_HOST}/${path}/-/commits/HEAD`,
    folderPage: ({ path }, folder) => `https://${GITLAB_HOST}/${path}/-/tree/HEAD/${encodePath(folder)}`,
  });
}
