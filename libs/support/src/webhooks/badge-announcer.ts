import { Injectable } from '@nestjs/common';
import { pageUrl } from '#directory';
import { Background, causedBy, Operator, type Reactor, type RecordedEvent, upcast } from '#kernel';
import { listingEvents, listingNameOf, listingStream } from '#verification/core';
import { Outbox } from '../outbox/outbox.js';
import { WEBHOOK_CHANNEL, type WebhookPayload } from './webhook-channel.js';
import { Webhooks } from './webhooks.js';

const TYPES = { BadgeGranted: 'badge.granted', BadgeRevoked: 'badge.revoked' };

/** Queues each grant and revocation once for every webhook that was subscribed when it happened. */
@Injectable()
export class BadgeAnnouncer implements Reactor {
  readonly name = 'webhooks';
  readonly categories = [listingStream.category];

  constructor(
    private readonly webhooks: Webhooks,
    private readonly outbox: Outbox,
    private readonly operator: Operator,
    background: Background,
  ) {
    background.addReactor(this);
  }

  async react(events: readonly RecordedEvent[]): Promise<void> {
    const changes = events
      .map((stored) => upcast(listingEvents, stored))
      .filter((event) => event.type === 'BadgeGranted' || event.type === 'BadgeRevoked');
    const subscriptions = changes.length > 0 ? await this.webhooks.subscriptions() : [];
    for (const event of changes) {
      const server = listingNameOf(event.stream);
      const type = TYPES[event.type];
      const data = { server, ...event.data, revision: event.revision, url: pageUrl(this.operator, server) };
      const body = JSON.stringify({ type, timestamp: event.time, data });
      for (const { webhookId } of subscriptions.filter(({ since }) => since <= event.time)) {
        const payload: WebhookPayload = { webhookId, body };
        const parcel = { channel: WEBHOOK_CHANNEL, label: `${type} ${server}`, personId: null, payload };
        await this.outbox.enqueue(`${webhookId}/${event.id}`, parcel, causedBy(event));
      }
    }
  }
}
