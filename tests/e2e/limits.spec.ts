import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import { signerOf } from '#audit/verifier';
import { tempFolder } from '../support/temp.js';
import { spawnCli } from '../support/world.js';

const MIB = 1024 * 1024;
const KEY = signerOf('example.com/log', Buffer.alloc(32)).encoded;

/** A number stands for a file of that many zero bytes, which takes no room on disk. */
function onSmallHeap(args, content) {
  const file = join(tempFolder(), 'input');
  writeFileSync(file, typeof content === 'number' ? '' : content);
  if (typeof content === 'number') truncateSync(file, content);
  const env = { NODE_OPTIONS: '--max-old-space-size=128', SELLO_DATA_DIR: tempFolder() };
  return spawnCli([...args, file], { env }).done;
}

describe('With a heap of 128 MB, the command refuses', () => {
  const zipBomb = () => Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MIB))));

  it.each([
    ['check', 'a huge file', () => 4096 * MIB, 'larger than the limit of 16 MiB'],
    ['check', 'millions of small values', () => `[${'0,'.repeat(7 * MIB)}0]`, 'more than 500000 JSON tokens'],
    ['scan', 'a fault after millions of lines', () => `{}${'\n'.repeat(20 * MIB)}{}`, 'expected "tools"'],
    ['import', 'a small file that unzips to a huge one', zipBomb, 'larger than the limit of 256 MiB'],
    ['import', 'millions of rows', () => 'npm:a\n'.repeat(3_000_000), 'more than 1000000 lines'],
  ])('to %s %s', async (command, _, content, cause) => {
    expect(await onSmallHeap([command], content())).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });

  it('a bundle whose line never ends', async () => {
    expect(await onSmallHeap(['verify', '--key', KEY], 4096 * MIB)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`a line is longer than ${64 * MIB} bytes`),
    });
  });
});
