import { describe, expect, it } from '@jest/globals';
import { movements } from './movements.js';

function run(outcome, earned, policyVersion = 2) {
  return { policyVersion, checks: [{ id: 'scorecard', title: 'Scorecard', weight: 15, outcome, earned }] };
}

describe('what moved the score', () => {
  it('is nothing when every check earns what it did', () => {
    expect(movements(run('pass', 15), run('pass', 15))).toEqual([]);
  });

  it('gives the points before and after, in each language’s notation', () => {
    expect(movements(run('partial', 9.75), run('pass', 15))).toEqual([
      { en: 'Scorecard: from 9.75/15 to 15/15', es: 'Scorecard: de 9,75/15 a 15/15' },
    ]);
  });

  it('tells a failure from a skip, though neither earns anything', () => {
    expect(movements(run('fail', 0), run('skipped', 0))[0].en).toBe('Scorecard: from 0/15 to skipped');
  });

  it('names a new policy, and a check that it dropped', () => {
    expect(movements(run('pass', 15), { policyVersion: 3, checks: [] }).map(({ en }) => en)).toEqual([
      'The policy changed to version 3',
      'Scorecard: from 15/15 to skipped',
    ]);
  });
});
