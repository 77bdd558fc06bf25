import { Injectable } from '@nestjs/common';
import {
  Background,
  EventLog,
  fold,
  Operator,
  type Reactor,
  type RecordedEvent,
  streamId,
  upcast,
} from '#kernel';
import { type Case, caseStream, existing } from '../cases/case-stream.js';
import { mayAppeal } from '../cases/decide.js';
import { caseEvents, type Ruling } from '../cases/events.js';
import { statementOf } from '../cases/statement.js';
import { OWNERS_ARE_TOLD } from '../claims/claims.js';
import { statusPath } from '../links.js';
import type { PersonKey } from '../people/person-key.js';
import * as letters from './letters.js';
import { Mailer } from './mailer.js';
import { OwnerMail } from './owner-mail.js';

/** Receipts, replies and decisions to the parties of a case; reminders to the desk. */
@Injectable()
export class CaseMail implements Reactor {
  readonly name = 'case-mail';
  readonly categories = [caseStream.category];

  constructor(
    private readonly log: EventLog,
    private readonly mailer: Mailer,
    private readonly owners: OwnerMail,
    private readonly operator: Operator,
    background: Background,
  ) {
    background.addReactor(this);
  }

  async react(events: readonly RecordedEvent[]): Promise<void> {
    for (const event of events) {
      const history = await this.log.readStream(event.stream, { limit: event.revision + 1 });
      await this.write(event, existing(fold(caseStream, history)));
    }
  }

  /** `subject` is the case as that event left it. */
  private async write(stored: RecordedEvent, subject: Case): Promise<void> {
    const event = upcast(caseEvents, stored);
    const { publicUrl } = this.operator;
    const { server, dueAt } = subject;
    const id = streamId(event.stream);
    const forDesk = { id, server, link: `${publicUrl}/desk/cases/${id}` };
    const toReporter = (
      label: string,
      write: (about: letters.AboutCase, key: PersonKey) => letters.Letter,
    ): Promise<void> =>
      this.mailer.toPerson(event, `${label}, case ${id}`, subject, (key) =>
        write({ id, server, link: publicUrl + statusPath(key, id) }, key),
      );
    switch (event.type) {
      case 'CaseOpened':
        return toReporter('Receipt', (about) => letters.receipt(about, dueAt));
      case 'CaseAppealed':
        return toReporter('Receipt of appeal', (about) => letters.appealReceipt(about, dueAt));
      case 'CaseMessageAdded':
        if (event.data.kind !== 'reply') return;
        return toReporter('Reply', (about, key) => letters.staffReply(about, key.open(event.data.message)));
      case 'CaseReminderRaised':
        return this.mailer.toDesk(
          event,
          `Reminder, case ${id}`,
          letters.reminder(forDesk, event.data.hours, dueAt),
        );
      case 'CaseDeadlineBreached':
        return this.mailer.toDesk(event, `Breach, case ${id}`, letters.breach(forDesk, dueAt));
      case 'CaseResolved': {
        const ruling = { ...event.data, at: event.time };
        await toReporter('Decision', (about) => statementLetter(about, ruling, mayAppeal(subject)));
        if (!OWNERS_ARE_TOLD.includes(ruling.decision)) return;
        // An owner who opened the case has just had this event's letter, and the outbox takes no second one.
        return this.owners.toOwners(event, server, `Decision, case ${id}`, (about) =>
          statementLetter(about, ruling, true),
        );
      }
      default:
    }
  }
}

function statementLetter(
  about: letters.About,
  ruling: Ruling & { at: string },
  isAppealable: boolean,
): letters.Letter {
  return letters.ruling(about, (language) => statementOf(ruling, { language, mayAppeal: isAppealable }));
}
