import { type FileHandle, open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { InputError, messageOf } from '#kernel';

type Content = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Streams to a file that only its owner can read, or to standard output for `-`. */
export async function writeOutput(file: string, content: Content): Promise<void> {
  if (file === '-') return pipeline(content, process.stdout, { end: false });
  await pipeline(content, (await openOutput(file, 'w')).createWriteStream());
}

/** Adds what a file lacks of the content. Any other file is left alone: the two spliced would pass for a backup. */
export async function finishOutput(file: string, content: Content): Promise<void> {
  const handle = await openOutput(file, 'a+');
  const foreign = new InputError(
    `${file} is not the start of this export. Give the options that began it, or export again without --resume`,
  );
  try {
    const { size } = await handle.stat();
    let position = 0;
    for await (const chunk of content) {
      const known = chunk.subarray(0, Math.max(0, size - position));
      const { buffer } = await handle.read(Buffer.alloc(known.length), 0, known.length, position);
      if (!buffer.equals(known)) throw foreign;
      await handle.appendFile(chunk.subarray(known.length));
      position += chunk.length;
    }
    if (position < size) throw foreign;
  } finally {
    await handle.close();
  }
}

function openOutput(file: string, flags: string): Promise<FileHandle> {
  return open(file, flags, 0o600).catch((cause: unknown) => {
    throw new InputError(`Cannot write ${file}: ${messageOf(cause)}`, { cause });
  });
}
