import { describe, expect, it } from '@jest/globals';
import { sello } from './command.js';

describe('the peak memory of a command', () => {
  it('leaves out what the benchmark itself holds', async () => {
    const held = Buffer.alloc(300e6, 1);
    const { megabytes } = await sello({}, '--version');
    expect(megabytes).toBeGreaterThan(0);
    expect(megabytes).toBeLessThan(held.length / 1e6);
  });
});
