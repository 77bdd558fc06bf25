import type { z } from 'zod';
import { UnavailableError } from '../errors.js';
import type { Envelope } from '../log/envelope.js';

export interface EventType {
  /** One line for the event catalogue. */
  description: string;
  /** The current shape of `data`. */
  schema: z.ZodType;
  /** `upcasts[n]` turns version n + 1 into version n + 2. Stored events are never rewritten. */
  upcasts?: readonly ((data: unknown) => unknown)[];
}

export type EventTypes = Record<string, EventType>;

/** What a decider returns: the tagged union of a set of event types. */
export type EventOf<Types extends EventTypes> = {
  [Type in keyof Types & string]: { type: Type; data: z.infer<Types[Type]['schema']> };
}[keyof Types & string];

/** What a decider folds: an event and when it was recorded. */
export type Timed<Event> = Event & { time: string };

/** Guessing at an event from a later release could award a wrong mark, so reading stops at it. */
export class UnknownEventError extends UnavailableError {
  override readonly name = 'UnknownEventError';

  constructor({ stream, revision, type, version }: Envelope) {
    super(
      `Event ${revision} of ${stream} (${type}, version ${version}) was written by a newer release. Upgrade this one`,
    );
  }
}

export function currentVersion(type: EventType): number {
  return (type.upcasts?.length ?? 0) + 1;
}

/** A stored event with its data in today's shape. */
export function upcast<Types extends EventTypes, Stored extends Envelope>(
  types: Types,
  event: Stored,
): Omit<Stored, 'type' | 'data'> & EventOf<Types> {
  const type = Object.hasOwn(types, event.type) ? types[event.type] : undefined;
  if (!type || event.version > currentVersion(type)) throw new UnknownEventError(event);
  const steps = type.upcasts?.slice(event.version - 1) ?? [];
  const current =
    steps.length === 0 ? event : { ...event, data: steps.reduce((data, step) => step(data), event.data) };
  return current as Omit<Stored, 'type' | 'data'> & EventOf<Types>;
}
