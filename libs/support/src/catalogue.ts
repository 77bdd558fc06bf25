import type { EventTypes } from '#kernel';
import { caseStream } from './cases/case-stream.js';
import { claimStream } from './claims/claim-stream.js';
import { deliveryStream } from './outbox/delivery-stream.js';
import { personStream } from './people/person-stream.js';
import { rosterStream } from './staff/roster.js';
import { sessionStream } from './staff/session.js';
import { webhookStream } from './webhooks/webhook-stream.js';

const STREAMS = [
  caseStream,
  claimStream,
  deliveryStream,
  personStream,
  rosterStream,
  sessionStream,
  webhookStream,
];

/** The event types that this library writes. */
export const supportEvents: EventTypes = Object.fromEntries(
  STREAMS.flatMap(({ events }) => Object.entries(events)),
);
