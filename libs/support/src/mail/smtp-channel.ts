import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Operator } from '#kernel';
import type { Delivery, DeliveryOutcome } from '../outbox/delivery-stream.js';
import { type Channel, Outbox } from '../outbox/outbox.js';
import { People } from '../people/people.js';
import { SupportSettings } from '../settings.js';
import { contentOf, MAIL_CHANNEL, type MailContent } from './mailer.js';

const TIMEOUTS = { connectionTimeout: 10_000, greetingTimeout: 10_000, socketTimeout: 30_000 };

const smtpErrorSchema = z.object({ code: z.string().catch('EUNKNOWN'), responseCode: z.number().optional() });

/** Sends the outbox's mail. Without SMTP settings it is not added, and mail waits. */
@Injectable()
export class SmtpChannel implements Channel {
  readonly name = MAIL_CHANNEL;

  constructor(
    private readonly settings: SupportSettings,
    private readonly people: People,
    private readonly operator: Operator,
    outbox: Outbox,
  ) {
    if (settings.smtpUrl !== null) outbox.addChannel(this);
  }

  async send(delivery: Delivery & { id: string }): Promise<DeliveryOutcome> {
    if (delivery.personId === null) {
      const { deskEmail } = this.settings;
      if (deskEmail === null) return { status: 'failed', reason: 'SELLO_DESK_EMAIL is not set' };
      return this.transmit(delivery.id, deskEmail, contentOf(delivery, null));
    }
    const key = await this.people.keyOf(delivery.personId);
    const email = key && (await this.people.emailOf(key));
    // After a restore the keys may be yet to come. An erasure drops its own mail.
    if (email === null) return { status: 'failed', reason: 'The recipient’s key is not in this store' };
    return this.transmit(delivery.id, email, contentOf(delivery, key));
  }

  private async transmit(
    id: string,
    address: string,
    { subject, body }: MailContent,
  ): Promise<DeliveryOutcome> {
    const { createTransport } = await import('nodemailer');
    const { smtpUrl, mailFrom } = this.settings;
    const transport = createTransport({ url: smtpUrl ?? undefined, ...TIMEOUTS });
    try {
      await transport.sendMail({
        from: { name: this.operator.name ?? 'Sello', address: mailFrom },
        to: { name: '', address },
        subject,
        text: body,
        messageId: `<${id}@${mailFrom.slice(mailFrom.indexOf('@') + 1)}>`,
        headers: { 'Auto-Submitted': 'auto-generated' },
      });
      return { status: 'sent' };
    } catch (error) {
      return failureOf(error);
    } finally {
      transport.close();
    }
  }
}

/** A server's words often quote the address, so only its codes are kept. A refused sign-in is ours to mend, and is retried. */
function failureOf(error: unknown): DeliveryOutcome {
  const { code, responseCode } = smtpErrorSchema.parse(error);
  const isPermanent = responseCode !== undefined && responseCode >= 500 && code !== 'EAUTH';
  return { status: isPermanent ? 'failed' : 'retry', reason: `SMTP ${code} ${responseCode ?? ''}`.trim() };
}
