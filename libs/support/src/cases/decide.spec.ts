import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { HOUR, later } from '#kernel';
import { caseStream } from './case-stream.js';
import { raiseDeadlines } from './deadlines.js';
import { addMessage, appealCase, MAX_REPORTER_MESSAGES, openCase, resolveCase } from './decide.js';

const START = '2026-03-02T09:00:00.000Z';
const open = openCase({
  server: 'a/b',
  kind: 'harm',
  checkId: null,
  runId: null,
  personId: 'p',
  ownerId: null,
  appealOf: null,
  language: 'en',
  message: '',
});

function rule(by, { findingIds = [], needsSecondPerson = false, rulingsSeen = 0 } = {}) {
  const ruling = {
    rulingId: 'r',
    server: 'a/b',
    decision: 'correct',
    reason: 'Why',
    findingIds,
    expiresAt: null,
    grounds: null,
  };
  return resolveCase({ ruling, by, needsSecondPerson, rulingsSeen });
}

/** Takes each step at its hour, and gives the events in order. */
function story(...steps) {
  let state = caseStream.initial;
  return [[0, open], ...steps].flatMap(([hours, step]) => {
    const time = later(START, hours * HOUR);
    const events = step(state, time);
    state = events.reduce((next, event) => caseStream.evolve(next, { ...event, time }), state);
    return events.map(({ type, data }) => data.hours ?? type);
  });
}

describe('a case', () => {
  it('raises exactly the reminders and the breach that are due, whenever and however often we look', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(100), { minLength: 1 }), (hours) => {
        const looks = hours.toSorted((a, b) => a - b);
        const due = [24, 48, 72]
          .filter((hour) => hour <= looks.at(-1))
          .map((hour) => (hour === 72 ? 'CaseDeadlineBreached' : hour));
        expect(story(...looks.map((hour) => [hour, raiseDeadlines]))).toEqual(['CaseOpened', ...due]);
      }),
    );
  });

  it('starts the clock again at an appeal', () => {
    const events = story(
      [30, rule('ana')],
      [100, appealCase('')],
      [123, raiseDeadlines],
      [124, raiseDeadlines],
    );
    expect(events).toEqual(['CaseOpened', 24, 'CaseResolved', 'CaseAppealed', 24]);
  });

  it('refuses a ruling that was drawn up before the appeal', () => {
    expect(() => story([1, rule('ana')], [2, appealCase('')], [3, rule('ben')])).toThrow(
      'appealed meanwhile',
    );
  });

  it('takes a second person’s different waiver as a new proposal, not as agreement', () => {
    const waive = (by, ...findingIds) => [1, rule(by, { findingIds, needsSecondPerson: true })];
    expect(story(waive('ana', 'a'), waive('ben', 'a', 'b'), waive('ana', 'b', 'a')).slice(1)).toEqual([
      'WaiverProposed',
      'WaiverProposed',
      'CaseResolved',
    ]);
  });

  it('takes no reply from the reporter once it is closed, or past the limit', () => {
    const reply = [1, addMessage('reporter', '')];
    expect(() => story([1, rule('ana')], reply)).toThrow('already decided');
    expect(() => story(...Array(MAX_REPORTER_MESSAGES + 1).fill(reply))).toThrow('at most 100');
  });
});
