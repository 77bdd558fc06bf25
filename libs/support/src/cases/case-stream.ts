import { NotFoundError, type StreamType, type Timed } from '#kernel';
import { type CaseEvent, caseEvents, type Opening, type Ruling, type Terms } from './events.js';

/** `receivedAt` and `dueAt` are those of the appeal, once there is one. */
export interface Case extends Opening {
  openedAt: string;
  status: 'open' | 'resolved';
  assignee: string | null;
  appealed: boolean;
  /** The last reminder raised for the present deadline; 0 before the first. */
  remindedHours: number;
  breached: boolean;
  proposal: (Terms & { proposedBy: string }) | null;
  rulings: (Ruling & { at: string })[];
  reporterMessages: number;
}

export type CaseState = Case | null;

const UNDECIDED = { status: 'open', remindedHours: 0, breached: false, proposal: null } as const;

export const caseStream: StreamType<CaseState, typeof caseEvents> = {
  category: 'case',
  events: caseEvents,
  initial: null,
  evolve,
};

export function existing(state: CaseState): Case {
  if (!state) throw new NotFoundError('There is no such case');
  return state;
}

function evolve(state: CaseState, event: Timed<CaseEvent>): CaseState {
  if (event.type === 'CaseOpened') {
    const { message, ...opening } = event.data;
    const untouched = { assignee: null, appealed: false, rulings: [], reporterMessages: 0 };
    return { ...opening, ...UNDECIDED, ...untouched, openedAt: event.time };
  }
  const before = existing(state);
  switch (event.type) {
    case 'CaseAssigned':
      return { ...before, assignee: event.data.assignee };
    case 'CaseMessageAdded':
      return {
        ...before,
        reporterMessages: before.reporterMessages + Number(event.data.kind === 'reporter'),
      };
    case 'CaseReminderRaised':
      return { ...before, remindedHours: event.data.hours };
    case 'CaseDeadlineBreached':
      return { ...before, breached: true };
    case 'WaiverProposed':
      return { ...before, proposal: event.data };
    case 'CaseResolved': {
      const rulings = [...before.rulings, { ...event.data, at: event.time }];
      return { ...before, status: 'resolved', proposal: null, rulings };
    }
    case 'CaseAppealed':
      // An appeal goes back to the queue, so that someone else can hear it.
      return {
        ...before,
        ...UNDECIDED,
        appealed: true,
        assignee: null,
        receivedAt: event.time,
        dueAt: event.data.dueAt,
      };
  }
}
