import { z } from 'zod';
import { readConfig } from '#kernel';
import { type Answer, found, type PopularNames } from '#verification/core';

/** Each line of a file holds names parted by spaces. */
const listSchema = z.array(z.string().regex(/^\S+( \S+)*$/));

let npmAnswer: Promise<Answer<PopularNames>> | undefined;
let pypiAnswer: Answer<PopularNames> | undefined;

export function npmNames(): Promise<Answer<PopularNames>> {
  npmAnswer ??= import('npm-high-impact').then(({ npmHighImpact }) =>
    answerOf(['npm-high-impact', 'npm-mcp'], [...npmHighImpact, ...readList('npm-mcp')]),
  );
  return npmAnswer;
}

/** What is known of PyPI with no network. */
export function shippedPypiNames(): Answer<PopularNames> {
  return (pypiAnswer ??= pypiNamesWith([]));
}

export function pypiNamesWith(ranked: readonly string[]): Answer<PopularNames> {
  const lists = ['pypi', 'pypi-mcp'];
  const names = [...lists.flatMap(readList), ...ranked];
  return answerOf(ranked.length > 0 ? [...lists, 'top-pypi-packages'] : lists, names);
}

/** The MCP packages on our own list for a registry. */
export function mcpNames(registryType: 'npm' | 'pypi'): string[] {
  return readList(`${registryType}-mcp`);
}

function readList(list: string): string[] {
  return readConfig(`popular/${list}.json`, listSchema).flatMap((line) => line.split(' '));
}

function answerOf(lists: string[], names: string[]): Answer<PopularNames> {
  return found({ lists, names: [...new Set(names)].sort() });
}
