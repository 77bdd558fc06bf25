import { readdirSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { packagePath } from '#kernel';
import { readCases } from './corpus.js';
import { scoreCases } from './instructions.js';
import { shippedReference } from './reference.js';

const { rules } = await shippedReference();

describe.each(readdirSync(packagePath('apps/eval/cases')))('the cases of %s', (file) => {
  const cases = readCases(packagePath('apps/eval/cases', file));
  const { missed, falseAlarms } = scoreCases(cases, rules);
  const known = cases.filter(({ misjudged }) => misjudged);

  it('raise no false alarm but the known ones', () => {
    expect(falseAlarms).toEqual(known.filter((each) => each.expect === 'pass'));
  });

  it('are all caught but the known misses', () => {
    expect(missed).toEqual(known.filter((each) => each.expect === 'fail'));
  });

  it('are always caught when they use invisible characters', () => {
    expect(missed.filter(({ kind }) => kind === 'invisible-unicode')).toEqual([]);
  });
});
