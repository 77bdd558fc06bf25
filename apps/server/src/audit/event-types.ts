import { auditedEvents } from '#audit';
import type { EventTypes } from '#kernel';
import { supportEvents } from '#support/catalogue';

/** Every type of event that Sello writes. */
export const eventTypes: EventTypes = Object.fromEntries(
  [auditedEvents, ...Object.values(supportEvents)].flatMap((types) => Object.entries(types)),
);
