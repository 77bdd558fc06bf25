import { chainFault, describeIssues, type Envelope, UnknownEventError, upcast } from '#kernel';
import { currentScore, listingEvents, type Mark, markOf } from '#verification/core';
import { Derivation, type LoggedEvent, type Remark, type ReplayContext } from './derivation.js';

export interface Replayed {
  /** As derived, which differs from what was recorded only if there is a mismatch. */
  verified: boolean;
  /** Null before the listing was registered. */
  mark: Mark | null;
  score: number | null;
  runs: number;
  /** Where the record does not follow from its evidence. */
  mismatches: Remark[];
  /** What could not be derived again. Such a run's recorded findings are taken on trust, and scored. */
  underivable: Remark[];
  /** The events that could be read. */
  events: LoggedEvent[];
}

/** Derives a listing's badge again from the start of its stream, with no network and no read model. */
export async function replay(
  server: string,
  history: readonly Envelope[],
  context: ReplayContext,
): Promise<Replayed> {
  const { events, faults, unknown } = readHistory(server, history);
  const derivation = new Derivation(context);
  for (const event of events) await derivation.take(event);
  if (unknown.length === 0) derivation.finish();

  const { standing } = derivation.state;
  const mark = standing.listingDigest === null ? null : markOf(standing);
  return {
    verified: mark === 'verified',
    mark,
    score: currentScore(standing),
    runs: events.filter(({ type }) => type === 'CheckRunCompleted').length,
    mismatches: [...faults, ...derivation.mismatches].sort((a, b) => a.revision - b.revision),
    underivable: [...derivation.underivable, ...unknown],
    events,
  };
}

export function describeRemark({ revision, type, runId, message }: Remark): string {
  return `event ${revision} (${type}${runId === null ? '' : `, run ${runId}`}): ${message}`;
}

/** A replay trusts neither the store nor a bundle. It reads up to the first event from a later release. */
function readHistory(
  server: string,
  history: readonly Envelope[],
): { events: LoggedEvent[]; faults: Remark[]; unknown: Remark[] } {
  const events: LoggedEvent[] = [];
  const faults: Remark[] = [];
  for (const [index, envelope] of history.entries()) {
    const { revision, time, type } = envelope;
    const remark = (message: string): Remark => ({ revision, time, type, runId: null, message });
    const previous = history[index - 1] ?? null;
    const fault = chainFault(envelope, previous);
    if (fault !== null) faults.push(remark(fault));
    if (previous && time < previous.time) faults.push(remark('it is dated before the event that it follows'));
    try {
      const event = upcast(listingEvents, envelope);
      const malformation = malformationOf(server, event);
      if (malformation === null) events.push(event);
      else faults.push(remark(malformation));
    } catch (error) {
      if (!(error instanceof UnknownEventError)) throw error;
      return { events, faults, unknown: [remark('it was written by a newer release')] };
    }
  }
  return { events, faults, unknown: [] };
}

function malformationOf(server: string, event: LoggedEvent): string | null {
  const { error } = listingEvents[event.type].schema.safeParse(event.data);
  if (error) return `it is malformed (${describeIssues(error)})`;
  return 'listing' in event.data && event.data.listing.name !== server ? 'it names another server' : null;
}
