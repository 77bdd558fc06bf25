import { createHmac, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type Cause, decrypt, encrypt, InputError, Keyring, Streams } from '#kernel';
import { Network } from '#net';
import {
  addWebhook,
  removeWebhook,
  type Subscription,
  WEBHOOKS_ID,
  webhookStream,
} from './webhook-stream.js';

export const webhookSchema = z.object({
  id: z.string(),
  url: z.string().nullable().describe('Null if its key is gone, as after a restore without keys'),
  since: z.string(),
});

export type Webhook = z.infer<typeof webhookSchema>;

export interface Receiver {
  url: string;
  /** In the form that Standard Webhooks libraries take. */
  secret: string;
}

const REFUSALS = {
  'invalid-url': 'it must be an https:// URL',
  'plain-http': 'it must use HTTPS',
  localhost: 'it must be a public address, not this machine',
  'private-address': 'it must be a public address',
};

/** Who hears of grants and revocations. Each subscription has a key, which dies with it. */
@Injectable()
export class Webhooks {
  constructor(
    private readonly streams: Streams,
    private readonly keyring: Keyring,
    private readonly network: Network,
  ) {}

  /** The secret is given this once. */
  async add(url: string, cause: Cause): Promise<Webhook & Receiver> {
    this.vet(url);
    const id = randomUUID();
    const key = await this.keyring.obtain(keyName(id));
    const data = { webhookId: id, sealedUrl: encrypt(key, Buffer.from(url)).toString('base64') };
    const { events } = await this.streams.decide(webhookStream, WEBHOOKS_ID, cause, (all) =>
      addWebhook(all, data),
    );
    return { id, url, since: events[0]?.time ?? '', secret: secretOf(key) };
  }

  /** False if there is no such webhook. */
  async remove(id: string, cause: Cause): Promise<boolean> {
    const { events } = await this.streams.decide(webhookStream, WEBHOOKS_ID, cause, (all) =>
      removeWebhook(all, id),
    );
    if (events.length > 0) await this.keyring.destroy(keyName(id));
    return events.length > 0;
  }

  async list(): Promise<Webhook[]> {
    const views = (await this.subscriptions()).map(async (each) => {
      const receiver = await this.open(each);
      return { id: each.webhookId, url: receiver?.url ?? null, since: each.since };
    });
    return Promise.all(views);
  }

  subscriptions(): Promise<readonly Subscription[]> {
    return this.streams.load(webhookStream, WEBHOOKS_ID);
  }

  /** Null if the subscription has ended, or its key is gone. */
  async receiver(id: string): Promise<Receiver | null> {
    const subscription = (await this.subscriptions()).find(({ webhookId }) => webhookId === id);
    return subscription ? this.open(subscription) : null;
  }

  private async open({ webhookId, sealedUrl }: Subscription): Promise<Receiver | null> {
    const key = await this.keyring.find(keyName(webhookId));
    return key && { url: decrypt(key, Buffer.from(sealedUrl, 'base64')).toString(), secret: secretOf(key) };
  }

  private vet(url: string): void {
    const vetted = this.network.guarded.vet(url);
    if (!vetted.ok) throw new InputError(`url: ${REFUSALS[vetted.reason]}`);
    const { username, password } = new URL(url);
    if (username !== '' || password !== '')
      throw new InputError('url: a user name or password would not be sent. Verify the signature instead');
  }
}

function keyName(id: string): string {
  return `webhook/${id}`;
}

/** Derived, so that a receiver never holds the key that encrypts. */
function secretOf(key: Buffer): string {
  return `whsec_${createHmac('sha256', key).update('signing').digest('base64')}`;
}
