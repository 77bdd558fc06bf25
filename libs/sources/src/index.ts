import type { Source } from '#verification/core';
import { depsDevSources } from './deps-dev/index.js';
import { detectorRulesSources } from './detector-rules/index.js';
import { githubSources } from './github/index.js';
import { gitlabSources } from './gitlab/index.js';
import type { SourceHost } from './host.js';
import { licensesSources } from './licenses/index.js';
import { mcpProbeSources } from './mcp-probe/index.js';
import { namespaceSources } from './namespace/index.js';
import { npmSources } from './npm/index.js';
import { osvSources } from './osv/index.js';
import { popularNamesSources } from './popular-names/index.js';
import { pypiSources } from './pypi/index.js';
import { scorecardSources } from './scorecard/index.js';
import { sigstoreSources } from './sigstore/index.js';

const FOLDERS: readonly ((host: SourceHost) => Source[])[] = [
  depsDevSources,
  detectorRulesSources,
  githubSources,
  gitlabSources,
  licensesSources,
  mcpProbeSources,
  namespaceSources,
  npmSources,
  osvSources,
  popularNamesSources,
  pypiSources,
  scorecardSources,
  sigstoreSources,
];

/** Making them validates their settings. */
export function builtInSources(host: SourceHost): Source[] {
  return FOLDERS.flatMap((sourcesOf) => sourcesOf(host));
}

export { detectorRules } from './detector-rules/index.js';
export { readGithubFile } from './github/index.js';
export { declareUpstream, type SourceHost } from './host.js';
export { PROBE_REQUESTS, probeEndpoint } from './mcp-probe/index.js';
export { mcpNames, npmNames, shippedPypiNames } from './popular-names/index.js';
export * from './registry/index.js';
export { jsonAnswer, unavailable } from './upstream-answer.js';
