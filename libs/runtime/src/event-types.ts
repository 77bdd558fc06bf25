import { auditedEvents } from '#audit';
import type { EventTypes } from '#kernel';
import { supportEvents } from '#support';

/** Every type of event that Sello writes. */
export const eventTypes: EventTypes = { ...auditedEvents, ...supportEvents };
