import {
  closeSync,
  createReadStream,
  createWriteStream,
  existsSync,
  mkdtempSync,
  openSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { BundleFile, parseVerifierKey, type VerifierKey } from '#audit/verifier';
import { InputError, messageOf } from '#kernel';
import { MIB, nameOfInput, readInput } from './input.js';

/** Opens a bundle of any size. It is read more than once, so what comes down a pipe goes to a temporary file. */
export async function withBundle<T>(path: string, work: (bundle: BundleFile) => Promise<T>): Promise<T> {
  const isFile = path !== '-' && statSync(path, { throwIfNoEntry: false })?.isFile();
  const folder = isFile ? null : mkdtempSync(join(tmpdir(), 'sello-'));
  let descriptor: number | undefined;
  try {
    descriptor = await openBundle(path, folder && join(folder, 'bundle.jsonl'));
    return await work(new BundleFile(descriptor));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
    if (folder !== null) rmSync(folder, { recursive: true, force: true });
  }
}

/** A verifier key as given, or from the file of that name. */
export async function readKey(given: string): Promise<VerifierKey> {
  return parseVerifierKey((existsSync(given) ? await readInput(given, MIB) : given).trim());
}

async function openBundle(path: string, copy: string | null): Promise<number> {
  try {
    if (copy !== null)
      await pipeline(path === '-' ? process.stdin : createReadStream(path), createWriteStream(copy));
    return openSync(copy ?? path, 'r');
  } catch (cause) {
    throw new InputError(`Cannot read ${nameOfInput(path)}: ${messageOf(cause)}`, { cause });
  }
}
