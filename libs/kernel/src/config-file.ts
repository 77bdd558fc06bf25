import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { z } from 'zod';
import { parseInput } from './parse.js';

/** A path inside the installed package. The sources and their build lie at different depths below it. */
export function packagePath(...parts: string[]): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, ...parts);
}

/** Reads and validates a JSON file shipped under `config/`. */
export function readConfig<T>(file: string, schema: z.ZodType<T>): T {
  return parseInput(schema, JSON.parse(readFileSync(packagePath('config', file), 'utf8')), `config/${file}`);
}
