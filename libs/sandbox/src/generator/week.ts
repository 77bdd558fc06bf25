import inc from 'semver/functions/inc.js';
import {
  endpointsOf,
  identityOf,
  packagesOf,
  type ServerChanges,
  type ServerSpec,
} from '../publishing/server-spec.js';
import type { Random, Weighted } from './random.js';

const FIXED_WITHIN_A_WEEK = 0.7;
const NEW_TOOLS = [
  {
    name: 'get_usage',
    description: 'Tells how much of the plan is used.',
    annotations: { readOnlyHint: true },
  },
  { name: 'export_history', description: 'Gives past activity as CSV.', annotations: { readOnlyHint: true } },
  { name: 'delete_history', description: 'Clears past activity.' },
];

export type ChangeKind = 'release' | 'readme' | 'tools' | 'advisory' | 'fix';

const KINDS: Weighted<ChangeKind> = [
  ['release', 35],
  ['readme', 25],
  ['tools', 20],
  ['advisory', 20],
];

export interface WeeklyChange {
  kind: ChangeKind;
  changes: ServerChanges;
}

/** What happens to one server in a week, if anything. */
export function weeklyChangeOf(
  spec: ServerSpec,
  share: number,
  random: Random,
  now: string,
): WeeklyChange | undefined {
  if (spec.repository?.archived) return undefined;
  const kind = chooseKind(spec, share, random);
  const changes = kind && changesOf(kind, spec, random, now);
  if (!changes) return undefined;
  // The forge holds the newest commit and releases, which in a monorepo may be another server's.
  const repository = spec.repository && {
    committedAt: undefined,
    releases: undefined,
    ...changes.repository,
  };
  return { kind, changes: { ...changes, repository } };
}

function chooseKind(spec: ServerSpec, share: number, random: Random): ChangeKind | undefined {
  const awaitsFix = packagesOf(spec)[0]?.advisories?.some(
    ({ fixed }) => fixed === nextVersion(spec, 'patch'),
  );
  if (awaitsFix) return random.chance(FIXED_WITHIN_A_WEEK) ? 'fix' : undefined;
  return random.chance(share) ? random.weighted(KINDS) : undefined;
}

function changesOf(
  kind: ChangeKind,
  spec: ServerSpec,
  random: Random,
  now: string,
): ServerChanges | undefined {
  switch (kind) {
    case 'release':
      return release(nextVersion(spec, 'minor'), now);
    case 'fix':
      return release(nextVersion(spec, 'patch'), now);
    case 'readme':
      return editReadme(spec, now);
    case 'tools':
      return addTool(spec, random);
    case 'advisory':
      return addAdvisory(spec);
  }
}

function release(version: string, now: string): ServerChanges {
  return { version, repository: { committedAt: now, releases: [{ tag: `v${version}`, publishedAt: now }] } };
}

function editReadme({ repository }: ServerSpec, now: string): ServerChanges | undefined {
  if (!repository?.readme || repository.missing) return undefined;
  return { repository: { readme: `${repository.readme}\n${now.slice(0, 10)}: setup is now quicker.\n` } };
}

function addTool(spec: ServerSpec, random: Random): ServerChanges | undefined {
  const { tools, behaviour, url } = endpointsOf(spec)[0] ?? {};
  const tool = random.pick(NEW_TOOLS);
  if (!tools || tools.includes(tool) || behaviour !== 'ok' || url) return undefined;
  return { endpoint: { tools: [...tools, tool] } };
}

function addAdvisory(spec: ServerSpec): ServerChanges | undefined {
  const { registry, advisories = [] } = packagesOf(spec)[0] ?? {};
  if (registry !== 'npm' && registry !== 'pypi') return undefined;
  const advisory = { introduced: identityOf(spec).version, fixed: nextVersion(spec, 'patch') };
  return { package: { advisories: [...advisories, advisory] } };
}

function nextVersion(spec: ServerSpec, part: 'minor' | 'patch'): string {
  return inc(identityOf(spec).version, part) ?? '1.0.0';
}
