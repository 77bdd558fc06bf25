import { messageOf } from '#kernel';
import type { Settings } from '#runtime';
import { type Diagnosis, healthy } from './diagnosis.js';

const TIMEOUT_MS = 5000;

/** Connects and signs in. It sends nothing. */
export async function diagnoseMail({ raw }: Settings): Promise<Diagnosis> {
  const part = 'mail';
  const url = raw.values.SELLO_SMTP_URL;
  if (url === undefined) {
    return {
      part,
      status: 'advice',
      detail: 'SELLO_SMTP_URL is not set, so mail waits in the outbox',
      fix: 'To send it, set smtp://user:password@host:port.',
    };
  }
  const { host } = new URL(url);
  const { createTransport } = await import('nodemailer');
  const limits = { connectionTimeout: TIMEOUT_MS, greetingTimeout: TIMEOUT_MS, socketTimeout: TIMEOUT_MS };
  const transport = createTransport({ url, ...limits });
  try {
    await transport.verify();
    return healthy(part, `${host} answers`);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EAUTH'
      ? {
          part,
          status: 'bad-setting',
          detail: `${host} refused our credentials`,
          fix: 'Correct SELLO_SMTP_URL.',
        }
      : {
          part,
          status: 'unreachable',
          detail: `${host}: ${messageOf(error)}`,
          fix: 'Check SELLO_SMTP_URL and the mail server. Mail waits in the outbox meanwhile.',
        };
  } finally {
    transport.close();
  }
}
