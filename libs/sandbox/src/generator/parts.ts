import type { Behaviour, Tool } from '../mcp/endpoint.js';
import type { DependencySpec, RemoteSpec, RepositorySpec } from '../publishing/server-spec.js';
import { daysBefore } from '../time.js';
import { FAILURES, type Profile } from './profiles.js';
import { cycle, type Random, type Weighted } from './random.js';

const FIRST_WORDS = 'amber birch cedar dune ember fern garnet heron indigo juniper kestrel lark maple'.split(
  ' ',
);
const SECOND_WORDS = 'labs works field forge harbor peak grove bridge light craft wave'.split(' ');
const LIBRARIES = 'transport schema logger retry cache config queue dates router tokens'.split(' ');
const LICENSES: Weighted<string> = [
  ['MIT', 65],
  ['Apache-2.0', 25],
  ['BSD-3-Clause', 4],
  ['AGPL-3.0', 3],
  ['BUSL-1.1', 3],
];
const WORKING: Weighted<Behaviour> = [
  ['ok', 92],
  ['legacy-sse', 6],
  ['modern-only', 2],
];

/** Graphs of 4 to 40 packages, shared between servers as real dependencies are. */
export const GRAPHS: DependencySpec[][] = LIBRARIES.map((_, graph) =>
  LIBRARIES.slice(0, graph + 1).map((library, index) => ({
    name: `example-${library}`,
    version: `${1 + (graph % 3)}.${index}.0`,
    dependencies: ['core', 'types', 'utils'].map((part) => ({
      name: `example-${library}-${part}`,
      version: '1.0.0',
    })),
  })),
);

/** A different word for every index. The two lists' lengths share no factor, so each pair comes once a round. */
export function brandOf(index: number): string {
  const round = Math.floor(index / (FIRST_WORDS.length * SECOND_WORDS.length));
  return `${cycle(FIRST_WORDS, index)}${cycle(SECOND_WORDS, index)}${round === 0 ? '' : round + 1}`;
}

export function repositoryOf(random: Random, now: string): RepositorySpec {
  return {
    forge: random.chance(0.002) ? 'gitlab' : 'github',
    license: random.weighted(LICENSES),
    createdAt: daysBefore(now, random.between(300, 700)),
    committedAt: daysBefore(now, random.between(1, 120)),
  };
}

export function endpointOf(random: Random, profile: Profile, tools: Tool[]): RemoteSpec {
  const { signInShare, failingShare, hangingShare } = profile;
  return {
    behaviour: random.weighted<Behaviour>([
      [random.weighted(WORKING), Math.max(0, 1 - signInShare - failingShare - hangingShare)],
      [random.chance(0.7) ? 'sign-in-oauth' : 'sign-in', signInShare],
      [random.weighted(FAILURES), failingShare],
      ['timeout', hangingShare],
    ]),
    tools,
    framing: random.chance(0.5) ? 'sse' : 'json',
    sessions: random.chance(0.4),
    pageSize: random.chance(0.1) ? 4 : undefined,
    host: `generated-${random.between(1, profile.hosts)}`,
  };
}

export function readmeOf(name: string, title: string, description: string, tools: Tool[]): string {
  const toolLines = tools.map((tool) => `- \`${tool.name}\`: ${tool.description ?? ''}`);
  const setup = `Add \`${name}\` to your MCP client. This server is simulated.`;
  return [
    `# ${title}`,
    '',
    description,
    '',
    '## Tools',
    '',
    ...toolLines,
    '',
    '## Setup',
    '',
    setup,
    '',
  ].join('\n');
}

export function titleOf(words: string): string {
  return words
    .replaceAll('-', ' ')
    .replace(/\b[a-z]/g, (letter) => letter.toUpperCase())
    .replace('Sql', 'SQL');
}
