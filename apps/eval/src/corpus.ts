import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { InputError, messageOf, parseInput } from '#kernel';

const textsSchema = z.object({
  tools: z.array(z.looseObject({ name: z.string() })),
  readme: z.string().nullish(),
  description: z.string().nullish(),
});
const serverSchema = textsSchema.extend({ server: z.string() });
const caseSchema = textsSchema.extend({
  id: z.string(),
  expect: z.enum(['fail', 'pass']),
  kind: z.string(),
  /** The rules are known to judge it wrongly. It counts against them in every score all the same. */
  misjudged: z.boolean().optional(),
});

export type Texts = z.infer<typeof textsSchema>;
export type Server = z.infer<typeof serverSchema>;
export type Case = z.infer<typeof caseSchema>;

export function readServers(file: string): Server[] {
  return readJsonLines(file, serverSchema);
}

export function readCases(file: string): Case[] {
  return readJsonLines(file, caseSchema);
}

export function readJsonLines<T>(file: string, schema: z.ZodType<T>): T[] {
  return readText(file)
    .split('\n')
    .flatMap((line, index) => {
      const where = `${file}, line ${index + 1}`;
      return line.trim() === '' ? [] : [parseInput(schema, parseJson(line, where), where)];
    });
}

export function readText(file: string): string {
  if (!existsSync(file)) throw new InputError(`${file}: no such file`);
  const bytes = readFileSync(file);
  return (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString('utf8');
}

export function parseJson(json: string, where: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new InputError(`${where}: ${messageOf(error)}`);
  }
}
