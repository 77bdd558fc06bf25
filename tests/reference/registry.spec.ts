import { describe, expect, it } from '@jest/globals';
import { emptyLog, spawnCli } from '../support/world.js';
import { samplePath } from './upstream-samples.js';

describe('real registry rows', () => {
  it.each([
    ['official-2025-12-18.jsonl.gz', 569],
    ['page-2026-08.json', 3],
    ['legacy-2025-05-seed.json', 18],
    ['legacy-2025-09-snake-case.json', 20],
    ['legacy-2025-09-flat-camel-case.json', 39],
  ])('imports all of %s, and nothing the second time', async (file, names) => {
    const env = emptyLog();
    const importIt = async () =>
      (await spawnCli(['import', samplePath(`registry/${file}`), '--json'], { env }).done).json();
    expect(await importIt()).toEqual({ added: names, updated: 0, unchanged: 0, rejected: [] });
    expect(await importIt()).toEqual({ added: 0, updated: 0, unchanged: names, rejected: [] });
  });
});
