import { ConflictError, InputError } from '#kernel';
import { type Case, type CaseState, existing } from './case-stream.js';
import { deadlineFrom, raiseDeadlines } from './deadlines.js';
import type { CaseEvent, Opening, Ruling } from './events.js';

export type CaseStep = (state: CaseState, now: string) => CaseEvent[];

export const MAX_REPORTER_MESSAGES = 100;

export function openCase(
  opening: Omit<Opening, 'receivedAt' | 'dueAt'> & { message: string; receivedAt?: string },
): CaseStep {
  return (state, now) => {
    // Only an owner's appeal has an id that can come twice.
    if (state) throw new ConflictError('You have already appealed against this ruling');
    const receivedAt = opening.receivedAt ?? now;
    if (receivedAt > now) throw new InputError('receivedAt: cannot be in the future');
    return [{ type: 'CaseOpened', data: { ...opening, receivedAt, dueAt: deadlineFrom(receivedAt) } }];
  };
}

export function assignCase(assignee: string | null): CaseStep {
  return (state) =>
    undecided(state).assignee === assignee ? [] : [{ type: 'CaseAssigned', data: { assignee } }];
}

export function addMessage(kind: 'reporter' | 'reply' | 'note', message: string): CaseStep {
  return (state) => {
    const { reporterMessages } = existing(state);
    if (kind === 'reporter') {
      // Nobody watches a closed case, so a message there would be lost.
      undecided(state);
      if (reporterMessages >= MAX_REPORTER_MESSAGES)
        throw new ConflictError(`A case takes at most ${MAX_REPORTER_MESSAGES} replies`);
    }
    return [{ type: 'CaseMessageAdded', data: { kind, message } }];
  };
}

export function mayAppeal({ status, appealed, appealOf }: Case): boolean {
  return status === 'resolved' && !appealed && appealOf === null;
}

export function appealCase(message: string): CaseStep {
  return (state, now) => {
    const current = existing(state);
    if (current.appealed || current.appealOf !== null)
      throw new ConflictError('A ruling can be appealed once, and this case has had its appeal');
    if (current.status === 'open') throw new ConflictError('There is no ruling to appeal against yet');
    return [{ type: 'CaseAppealed', data: { message, dueAt: deadlineFrom(now) } }];
  };
}

export interface RulingAttempt {
  ruling: Omit<Ruling, 'ruledBy'>;
  by: string;
  needsSecondPerson: boolean;
  /** How many rulings the case had when this one was drawn up, so that it cannot answer an appeal unseen. */
  rulingsSeen: number;
}

export function resolveCase({ ruling, by, needsSecondPerson, rulingsSeen }: RulingAttempt): CaseStep {
  return (state, now) => {
    const { proposal, rulings } = undecided(state);
    if (rulings.length !== rulingsSeen)
      throw new ConflictError('This case was ruled on and appealed meanwhile. Read it again');
    if (ruling.expiresAt !== null && ruling.expiresAt <= now)
      throw new InputError('expiresAt: must be in the future');
    // A late ruling is a breach even if no worker was running to say so.
    const resolvedBy = (...ruledBy: string[]): CaseEvent[] => [
      ...raiseDeadlines(state, now),
      { type: 'CaseResolved', data: { ...ruling, ruledBy } },
    ];
    if (!needsSecondPerson) return resolvedBy(by);
    const isSameWaiver =
      proposal?.findingIds.toSorted().join() === ruling.findingIds.toSorted().join() &&
      proposal.expiresAt === ruling.expiresAt;
    if (!isSameWaiver) return [{ type: 'WaiverProposed', data: { ...ruling, proposedBy: by } }];
    if (proposal.proposedBy.toLowerCase() === by.toLowerCase())
      throw new ConflictError('You proposed this correction. Another member of staff must confirm it');
    return resolvedBy(proposal.proposedBy, by);
  };
}

export function undecided(state: CaseState): Case {
  const current = existing(state);
  const last = current.rulings.at(-1);
  if (current.status === 'resolved' && last)
    throw new ConflictError(`This case was already decided (${last.decision}) at ${last.at}`);
  return current;
}
