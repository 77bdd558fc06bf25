import { z } from 'zod';
import { InputError, parseInput } from '#kernel';
import { MAX_JSON_DEPTH, parseJson } from '#net';
import { isObject, MAX_README_BYTES, type Tool } from '#verification/core';
import { MIB, parseJsonInput } from '../input.js';

export interface ScanRecord {
  label: string;
  tools: Tool[] | null;
  readme: string | null;
  instructions: string | null;
  description: string;
}

const readmeSchema = z
  .string()
  .refine(
    (text) => Buffer.byteLength(text) <= MAX_README_BYTES,
    `the limit for a README is ${MAX_README_BYTES / MIB} MiB`,
  );

const recordSchema = z
  .object({
    tools: z.array(z.unknown()).nullish(),
    readme: readmeSchema.nullish(),
    instructions: z.string().nullish(),
    description: z.string().nullish(),
  })
  .refine(({ tools, readme }) => (tools ?? readme ?? null) !== null, 'expected "tools" or "readme"');

/** Reads a README, a tools/list result or JSON Lines. One bad record refuses the file, so that results always match its lines. */
export function readScanRecords(source: string, file: string): ScanRecord[] {
  if (source.trim() === '') throw new InputError(`${file} is empty`);
  if (source.includes('\0')) throw new InputError(`${file} is not a text file`);
  const isJson =
    /\.(json|jsonl|ndjson)(\.gz)?$/i.test(file) ||
    (!/\.(md|markdown|rst)$/i.test(file) && /^\s*(\{\s*["}]|\[\s*[{\]])/.test(source));
  if (!isJson) return [recordOf({ readme: source.toWellFormed() }, file)];

  const lines = source
    .split(/\r\n|[\r\n]/)
    .map((text, index) => ({ text, number: index + 1 }))
    .filter(({ text }) => text.trim() !== '');
  const isJsonLines = lines.length > 1 && parseJson(lines[0]?.text ?? '').ok;
  if (!isJsonLines) return [recordOf(jsonOf(source, file, 1), file)];
  return lines.map(({ text, number }) => recordOf(jsonOf(text, file, number), `${file}, line ${number}`));
}

function jsonOf(source: string, file: string, line: number): unknown {
  const parsed = parseJson(source);
  if (parsed.ok) return parsed.value;
  if (parsed.reason === 'too-deep')
    throw new InputError(`${file}, line ${line}: nested more than ${MAX_JSON_DEPTH} levels deep`);
  return parseJsonInput(source, file, line);
}

function recordOf(json: unknown, label: string): ScanRecord {
  const unwrapped = Array.isArray(json)
    ? { tools: json }
    : isObject(json) && isObject(json.result)
      ? json.result
      : json;
  const { tools, readme, instructions, description } = parseInput(recordSchema, unwrapped, label);
  const nameless = tools?.findIndex((tool) => !isObject(tool) || typeof tool.name !== 'string') ?? -1;
  if (nameless !== -1) throw new InputError(`${label}: tools[${nameless}].name: every tool needs a name`);
  return {
    label,
    tools: (tools ?? null) as Tool[] | null,
    readme: readme ?? null,
    instructions: instructions ?? null,
    description: description ?? '',
  };
}
