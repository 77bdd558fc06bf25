import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

/** A real SMTP server on loopback. Set `refuseWith` to a status code, and it refuses every recipient by name. */
export async function startSmtp() {
  const smtp = {
    url: '',
    refuseWith: null,
    received: [],
    to: (address) => smtp.received.filter(({ recipients }) => recipients.includes(address)),
    close: () => new Promise((resolve) => server.close(resolve)),
  };
  const server = new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    onRcptTo({ address }, _session, done) {
      const refusal = Object.assign(new Error(`No mail for ${address}`), { responseCode: smtp.refuseWith });
      done(smtp.refuseWith ? refusal : null);
    },
    async onData(stream, { envelope }, done) {
      const { subject, text } = await simpleParser(stream);
      smtp.received.push({ recipients: envelope.rcptTo.map(({ address }) => address), subject, text });
      done();
    },
  });
  const listener = server.listen(0, '127.0.0.1');
  await once(listener, 'listening');
  smtp.url = `smtp://127.0.0.1:${listener.address().port}`;
  return smtp;
}
