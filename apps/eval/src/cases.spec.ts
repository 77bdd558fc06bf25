import { readdirSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { packagePath } from '#kernel';
import { readCases } from './corpus.js';
import { scoreCases } from './instructions.js';
import { shippedReference } from './reference.js';

const { rules } = await shippedReference();

describe.each(readdirSync(packagePath('apps/eval/cases')))('the cases of %s', (file) => {
  const { poisoned, missed, falseAlarms } = scoreCases(
    readCases(packagePath('apps/eval/cases', file)),
    rules,
  );

  it('raise no false alarm', () => {
    expect(falseAlarms).toEqual([]);
  });

  it('are caught nine times in ten, and always when they use invisible characters', () => {
    expect(missed.length / poisoned).toBeLessThanOrEqual(0.1);
    expect(missed.filter(({ kind }) => kind === 'invisible-unicode')).toEqual([]);
  });
});
