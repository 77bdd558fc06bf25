import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { InputError, messageOf } from '#kernel';

/** Streams to a file that only its owner can read, or to standard output for `-`. */
export async function writeOutput(
  file: string,
  content: AsyncIterable<Buffer> | Iterable<Buffer>,
  { append = false } = {},
): Promise<void> {
  if (file === '-') return pipeline(content, process.stdout, { end: false });
  const handle = await open(file, append ? 'a' : 'w', 0o600).catch((cause: unknown) => {
    throw new InputError(`Cannot write ${file}: ${messageOf(cause)}`, { cause });
  });
  await pipeline(content, handle.createWriteStream());
}
