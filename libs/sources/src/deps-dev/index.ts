import { z } from 'zod';
import {
  type Answer,
  DEPENDENCIES,
  type DependenciesData,
  found,
  PACKAGE,
  type PackageData,
  packageName,
  type Source,
  text,
} from '#verification/core';
import { declareUpstream, type SourceHost } from '../host.js';
import { absent, Inquiry } from '../inquiry.js';
import { observeReleases } from '../packages.js';
import { unreadable } from '../upstream-answer.js';

/** The service leaves out any field that is zero, false or empty. */
const graphSchema = z.object({
  nodes: z
    .array(
      z.object({
        versionKey: z.object({ name: z.string().default(''), version: z.string().default('') }),
        bundled: z.boolean().default(false),
        errors: z.array(z.string()).nullish(),
      }),
    )
    .default([]),
  edges: z.array(z.object({ fromNode: z.int().default(0), toNode: z.int().default(0) })).nullish(),
  error: z.string().nullish(),
});

const NO_GRAPH = text(
  'deps.dev has no dependency graph for this version; new versions take a while to appear',
  'deps.dev no tiene el grafo de dependencias de esta versión; las versiones nuevas tardan en aparecer',
);

export function depsDevSources(host: SourceHost): Source[] {
  const upstream = declareUpstream(host, {
    name: 'deps.dev',
    setting: 'SELLO_DEPSDEV_URL',
    defaultUrl: 'https://api.deps.dev',
    pacing: { concurrency: 8 },
  });
  return [
    {
      id: 'deps-dev',
      provides: [DEPENDENCIES],
      needs: [PACKAGE],
      gather: (context) =>
        observeReleases(DEPENDENCIES, ['npm', 'pypi'], context, async (release, subject) => {
          const inquiry = new Inquiry(upstream, context);
          return inquiry.observe(DEPENDENCIES, subject, await readGraph(inquiry, release), pageOf(release));
        }),
    },
  ];
}

async function readGraph(inquiry: Inquiry, release: PackageData): Promise<Answer<DependenciesData>> {
  const { registryType } = release;
  const path = `${encodeURIComponent(release.name)}/versions/${encodeURIComponent(release.version)}`;
  const result = await inquiry.get(`/v3/systems/${registryType}/packages/${path}:dependencies`);
  const reply = inquiry.readComposed(result, graphSchema, NO_GRAPH);
  if (reply.status !== 'found') return reply;
  const { edges, error } = reply.data;
  if (reply.data.nodes.length === 0) return error ? absent(NO_GRAPH) : unreadable(inquiry.upstream);

  const nodes = reply.data.nodes.map(({ versionKey, bundled }) => ({
    // A bundled copy is named by its whole path, such as `a>1.2.3>b>c`.
    name: packageName({ registryType, identifier: versionKey.name.split('>').at(-1) ?? '' }),
    version: versionKey.version,
    bundled,
    requires: [] as number[],
  }));
  for (const { fromNode, toNode } of edges ?? []) {
    const from = nodes[fromNode];
    if (!from || !nodes[toNode]) return unreadable(inquiry.upstream);
    from.requires.push(toNode);
  }
  for (const { requires } of nodes) requires.sort((a, b) => a - b);
  return found({ nodes, whole: !error && reply.data.nodes.every(({ errors }) => !errors?.length) });
}

function pageOf({ registryType, name, version }: PackageData): string {
  return `https://deps.dev/${registryType}/${encodeURIComponent(name)}/${encodeURIComponent(version)}/dependencies`;
}
