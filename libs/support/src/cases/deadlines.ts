import { HOUR, later } from '#kernel';
import type { Case, CaseState } from './case-stream.js';
import type { CaseEvent } from './events.js';

export const DEADLINE_HOURS = 72;
const REMINDER_HOURS = [24, 48];

export function deadlineFrom(receivedAt: string): string {
  return later(receivedAt, DEADLINE_HOURS * HOUR);
}

/** Every reminder and breach whose time has come and that is not yet raised, however long nobody looked. */
export function raiseDeadlines(state: CaseState, now: string): CaseEvent[] {
  if (!state) return [];
  return timersOf(state)
    .filter(({ at }) => at <= now)
    .map(({ event }) => event);
}

export function nextDeadline(state: Case): string | null {
  return timersOf(state)[0]?.at ?? null;
}

function timersOf(state: Case): { at: string; event: CaseEvent }[] {
  const { status, receivedAt, dueAt, remindedHours, breached } = state;
  if (status !== 'open' || breached) return [];
  const reminders = REMINDER_HOURS.filter((hours) => hours > remindedHours).map((hours) => ({
    at: later(receivedAt, hours * HOUR),
    event: { type: 'CaseReminderRaised' as const, data: { hours, dueAt } },
  }));
  return [...reminders, { at: dueAt, event: { type: 'CaseDeadlineBreached', data: { dueAt } } }];
}
