import { afterEach, expect, it } from '@jest/globals';
import { KeyBackup, Restorer } from '#audit';
import { HOUR } from '#kernel';
import { exported, OPERATOR, withBundleFile } from '../support/audit.js';
import { deskOf, NOTES, POISON } from '../support/desk.js';
import { serve } from '../support/http-fixture.js';
import { startSmtp } from '../support/smtp.js';
import { emptyLog, startWorld } from '../support/world.js';

let world, smtp;
afterEach(async () => {
  await world.close();
  await smtp.close();
});

it('After a restore, only the mail and webhooks that were still owed are sent', async () => {
  smtp = await startSmtp();
  world = await startWorld({ env: { SELLO_SMTP_URL: smtp.url, SELLO_SECRET: 'a secret for tests only' } });
  const desk = deskOf(world);
  const admin = await desk.staff('admin');
  const receiver = await serve((_request, response) => response.writeHead(204).end());
  await admin.post('/webhooks', { url: receiver.url });
  const sent = () => ({
    mail: smtp.received.map(({ recipients }) => recipients.join()).sort(),
    webhooks: receiver.seen.map(({ body }) => JSON.parse(body).type),
  });

  await desk.list();
  await desk.own(NOTES, 'olga@example.org');
  await admin.rule((await desk.open({ email: 'rita@example.org' })).id, 'dismiss');
  await world.settle();
  await world.settle();
  const before = sent();
  expect(before).toEqual({
    mail: ['olga@example.org', 'rita@example.org', 'rita@example.org'],
    webhooks: ['badge.granted'],
  });

  // No reactor sees this revocation before the backup.
  await desk.list(NOTES, [POISON]);
  const bundle = await exported(world, { format: 'bundle' });
  const keys = await world.get(KeyBackup).take();
  await world.restart(emptyLog());
  await withBundleFile(bundle, (file) => world.get(Restorer).restore(file, { key: null, replay: false }));
  await world.get(KeyBackup).restore(keys, OPERATOR);
  for (let round = 0; round < 2; round++) {
    world.clock.advance(HOUR);
    await world.settle();
  }
  expect(sent()).toEqual({
    mail: ['olga@example.org', ...before.mail],
    webhooks: ['badge.granted', 'badge.revoked'],
  });
});
