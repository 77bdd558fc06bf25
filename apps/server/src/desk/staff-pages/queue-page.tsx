import type { VNode } from 'preact';
import { HOUR, MINUTE } from '#kernel';
import { caseKindSchema, type CaseSummary, type QueueQuery } from '#support';
import { Stranger, Table, Time, useVisit } from '../../site/ui/index.js';
import type { SignedIn } from '../access/credentials.js';
import type { List } from '../../http/list.js';
import { asOption, Input, Select } from '../forms.js';
import { DeskPage } from './desk-page.js';

interface QueuePageProps {
  staff: SignedIn;
  query: QueueQuery;
  cases: List<CaseSummary>;
  counts: { open: number; overdue: number };
  unsent: number;
  caseworkers: string[];
  now: string;
}

export function QueuePage({ staff, query, cases, counts, unsent, caseworkers, now }: QueuePageProps): VNode {
  const next = new URLSearchParams(useVisit().url?.search);
  next.set('cursor', cases.nextCursor ?? '');
  return (
    <DeskPage title="Queue" staff={staff}>
      <h1>Queue</h1>
      <p class="lede">
        {counts.open} open, {counts.overdue} overdue.{' '}
        {unsent > 0 && <a href="/desk/outbox">{unsent} waiting in the outbox.</a>}
      </p>
      <form class="desk-filters" action="/desk">
        <Select
          name="status"
          label="Status"
          value={query.status}
          options={['open', 'overdue', 'resolved'].map(asOption)}
        />
        <Select
          name="kind"
          label="Kind"
          value={query.kind}
          options={[['', 'any'], ...caseKindSchema.options.map(asOption)]}
        />
        <Select
          name="assignee"
          label="Assigned to"
          value={query.assignee}
          options={[['', 'anyone'], ['-', 'nobody'], ...caseworkers.map(asOption)]}
        />
        <Input name="server" label="Server" value={query.server} optional />
        <button class="secondary">Filter</button>
      </form>
      {cases.items.length === 0 ? (
        <p>No case matches.</p>
      ) : (
        <CaseTable label="Cases" cases={cases.items} now={now} />
      )}
      {cases.nextCursor !== null && <a href={`/desk?${next.toString()}`}>Next page</a>}
    </DeskPage>
  );
}

export function CaseTable({
  label,
  cases,
  now,
}: {
  label: string;
  cases: CaseSummary[];
  now: string;
}): VNode {
  return (
    <Table label={label} columns={['Case', 'Time left', 'Server', 'Kind', 'Received', 'Assigned to']}>
      {cases.map((subject) => (
        <tr>
          <td class="desk-reference">
            <a href={`/desk/cases/${subject.id}`}>{subject.id}</a>
          </td>
          <td>
            <Countdown subject={subject} now={now} />
          </td>
          <td>
            <Stranger text={subject.server} />
          </td>
          <td>
            {subject.kind} {subject.fromOwner && <span class="pill tone-good">owner</span>}{' '}
            {subject.appeal && <span class="pill tone-info">appeal</span>}{' '}
            {subject.awaitsSecondPerson && <span class="pill tone-warn">needs a second person</span>}
          </td>
          <td>
            <Time at={subject.openedAt} exact />
          </td>
          <td>{subject.assignee ?? '—'}</td>
        </tr>
      ))}
    </Table>
  );
}

export function Countdown({ subject, now }: { subject: CaseSummary; now: string }): VNode {
  if (subject.status === 'resolved') return <span class="pill tone-plain">ruled: {subject.decision}</span>;
  const left = Date.parse(subject.dueAt) - Date.parse(now);
  const span = `${Math.floor(Math.abs(left) / HOUR)} h ${Math.floor((Math.abs(left) % HOUR) / MINUTE)} min`;
  if (subject.overdue) return <span class="pill tone-bad">{span} overdue</span>;
  return <span class={`pill tone-${left <= 24 * HOUR ? 'warn' : 'info'}`}>{span} left</span>;
}
