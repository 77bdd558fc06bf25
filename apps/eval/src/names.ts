import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Comparison, findLookAlikes, isPopular } from '#detectors';
import { packageName } from '#verification/core';
import { parseJson, readJsonLines, readText } from './corpus.js';

export type Registry = 'npm' | 'pypi';

export interface NameScore {
  total: number;
  accused: string[];
}

const TYPOS_OF_EACH_KIND = 4;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/** A package entry in any version of the registry's format. */
const entrySchema = z
  .record(z.string(), z.unknown())
  .transform((entry) => ({
    registryType: entry.registryType ?? entry.registry_type ?? entry.registry_name,
    identifier: entry.identifier ?? entry.name,
  }))
  .pipe(z.object({ registryType: z.enum(['npm', 'pypi']), identifier: z.string().min(1) }));

/** Owners are not known here, so every near name counts as accused. */
export function scoreNames(names: readonly string[], comparison: Comparison): NameScore {
  const accused = names.filter((name) =>
    findLookAlikes(name, comparison).some(({ difference }) => difference !== 'scope'),
  );
  return { total: names.length, accused };
}

/** One-edit typos, the same on every run. A scope's owner alone can publish in it, so there the scope is mistyped. */
export function typosOf(names: readonly string[], comparison: Comparison): string[] {
  let seed = 1;
  const pick = (below: number): number => (seed = (seed * 48271) % 0x7fffffff) % below;
  const typos = names.flatMap((name) => {
    const open = name.startsWith('@') ? name.slice(0, name.indexOf('/')) : name;
    const places = Array.from(open.matchAll(/[a-z\d]/g), ({ index }) => index);
    return Array.from({ length: TYPOS_OF_EACH_KIND }, () =>
      editsAt(name, places[pick(places.length)] ?? 0, LETTERS.charAt(pick(LETTERS.length))),
    ).flat();
  });
  return [...new Set(typos)].filter((typo) => !isPopular(typo, comparison.popular));
}

/** Every npm and PyPI package that the registry's files in a folder name. */
export function packageNamesIn(folder: string): Record<Registry, string[]> {
  const values = readdirSync(folder).flatMap((file) => {
    const path = join(folder, file);
    if (/\.jsonl(\.gz)?$/.test(file)) return readJsonLines(path, z.unknown());
    return file.endsWith('.json') ? [parseJson(readText(path), path)] : [];
  });
  const names = { npm: new Set<string>(), pypi: new Set<string>() };
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue;
    const entry = entrySchema.safeParse(value).data;
    if (entry) names[entry.registryType].add(packageName(entry));
    else values.push(...(Object.values(value) as unknown[]));
  }
  return { npm: [...names.npm], pypi: [...names.pypi] };
}

function editsAt(name: string, index: number, letter: string): string[] {
  const [head, here, tail] = [name.slice(0, index), name.charAt(index), name.slice(index + 1)];
  const swapped = /^[a-z\d]/.test(tail) ? [head + tail.charAt(0) + here + tail.slice(1)] : [];
  return [head + tail, head + letter + tail, head + letter + here + tail, ...swapped];
}
