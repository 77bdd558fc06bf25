import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { tempFolder } from '../../../tests/support/temp.js';
import { finishOutput } from './output-file.js';

const CONTENT = ['abc', 'def', 'ghi'].map((chunk) => Buffer.from(chunk));

function fileWith(text) {
  const file = join(tempFolder(), 'export');
  if (text !== null) writeFileSync(file, text);
  return file;
}

describe('resuming', () => {
  it.each([null, '', 'ab', 'abc', 'abcde', 'abcdefghi'])('finishes a file that holds %j', async (text) => {
    const file = fileWith(text);
    await finishOutput(file, CONTENT);
    expect(readFileSync(file, 'utf8')).toBe('abcdefghi');
  });

  it.each(['x', 'abcdX', 'abcdefghij'])(
    'refuses %j, which is another export, and leaves it',
    async (text) => {
      const file = fileWith(text);
      await expect(finishOutput(file, CONTENT)).rejects.toThrow('is not the start of this export');
      expect(readFileSync(file, 'utf8')).toBe(text);
    },
  );
});
