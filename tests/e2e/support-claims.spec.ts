import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { DAY, EventLog, HOUR, MINUTE } from '#kernel';
import { OwnerReplies } from '#support';
import { deskOf, NOTES, POISON } from '../support/desk.js';
import { startSmtp } from '../support/smtp.js';
import { startWorld } from '../support/world.js';

const PROOF_FILE = '.well-known/sello-claim.txt';
const OWNERS = `/servers/${encodeURIComponent(NOTES)}/owners`;

let world, desk, support, smtp, logged;
beforeEach(async () => {
  logged = [];
  const note = (...line) => logged.push(line);
  smtp = await startSmtp();
  const env = { SELLO_SMTP_URL: smtp.url, SELLO_DESK_EMAIL: 'desk@example.org' };
  world = await startWorld({ env, logger: { info: note, warn: note, error: note } });
  desk = deskOf(world);
  support = await desk.staff('support');
  await desk.list();
});
afterEach(async () => {
  await world.close();
  await smtp.close();
});

const ownership = () => world.entry(NOTES).standing.ownership;
const subjects = (address) =>
  smtp
    .to(address)
    .map(({ subject }) => subject)
    .sort();

describe('a claim', () => {
  it('says what was looked for and found, and takes no proof from outside the account', async () => {
    const { body: claim } = await desk.anyone.post('/claims', { server: NOTES, email: 'olga@example.org' });
    const prove = (repository) =>
      desk.anyone.post(`/claims/${claim.id}/proof`, { token: claim.token, method: 'github', repository });
    const { github } = world.sandbox;
    expect((await prove()).body.detail).toMatch(new RegExp(`${claim.proof}.*acme/notes.*no file`));
    github.put('acme/notes', { files: { [PROOF_FILE]: 'sello-claim=stale' } });
    expect(await prove()).toMatchObject({
      status: 422,
      body: { detail: expect.stringContaining('“sello-claim=stale”') },
    });

    github.put('mallory/notes', { files: { [PROOF_FILE]: claim.proof } });
    expect((await prove('mallory/notes')).status).toBe(400);
    github.put('acme/sold', { files: { [PROOF_FILE]: claim.proof } });
    github.rename('acme/sold', 'mallory/sold');
    expect((await prove('acme/sold')).body.detail).toContain('moved to mallory/sold');
    expect(
      (await desk.anyone.post(`/claims/${claim.id}/actions`, { token: claim.token, action: 'recheck' }))
        .status,
    ).toBe(409);

    github.put('acme/notes', { files: { [PROOF_FILE]: claim.proof } });
    world.clock.advance(7 * DAY);
    expect((await prove()).body.detail).toContain('expired');
    expect(ownership().owners).toEqual([]);
  });

  it('lets each of several owners act, until staff revoke one, whose token is then spent', async () => {
    const [olga, omar] = [await desk.own(), await desk.own(NOTES, 'omar@example.org')];
    await omar.act('reply', { message: 'We fixed it.', checkId: 'license' });
    await olga.act('stop-probing');
    await olga.act('recheck');
    expect(await world.get(OwnerReplies).of(ownership())).toMatchObject([
      { checkId: 'license', message: 'We fixed it.' },
    ]);
    expect(world.entry(NOTES).standing).toMatchObject({
      request: { trigger: 'owner' },
      ownership: { mayProbe: false },
    });
    expect((await support.get(OWNERS)).body.items.map(({ email }) => email)).toEqual([
      'olga@example.org',
      'omar@example.org',
    ]);

    await support.post(`${OWNERS}/${omar.id}/revocation`, { reason: 'Left the company.' });
    expect(ownership()).toMatchObject({ owners: [{ ownerId: olga.id }], replies: [] });
    expect((await omar.act('allow-probing')).status).toBe(409);
    const again = await desk.anyone.post(`/claims/${omar.id}/proof`, {
      token: omar.token,
      method: 'github',
      repository: 'proofs',
    });
    expect(again.body.detail).toContain('revoked');
  });

  it('shows the desk who is a proven owner, and who only gave an owner’s address', async () => {
    const olga = await desk.own();
    const cases = [
      (await olga.act('removal', { message: 'Closed.' })).body.case,
      await desk.open({ email: 'olga@example.org' }),
      await desk.open(),
    ];
    const files = await Promise.all(cases.map(({ id }) => support.get(`/cases/${id}`)));
    expect(files.map(({ body }) => body.reporter.owner)).toEqual(['proven', 'same-address', 'no']);
  });

  it('lets an owner appeal once against a ruling, and never shows them the reporter', async () => {
    const olga = await desk.own();
    const report = await desk.open();
    await support.rule(report.id, 'suspend', { reason: 'As Rita@example.org showed, it reads files.' });
    await world.settle();
    const view = await olga.view();
    expect(view.statements).toMatchObject([{ decision: 'suspend', mayAppeal: true }]);
    expect(JSON.stringify([view, smtp.to('olga@example.org')])).not.toMatch(
      new RegExp(`rita|It read my files|${report.token}`, 'i'),
    );

    const appeal = () =>
      olga.act('appeal', { rulingId: view.statements[0].rulingId, message: 'It does not.' });
    const { body } = await appeal();
    expect((await appeal()).status).toBe(409);
    expect((await support.get(`/cases/${body.case.id}`)).body).toMatchObject({
      appeal: true,
      appealOfCase: report.id,
    });
  });
});

describe('mail', () => {
  it('reaches reporters in their language, owners and the desk, once, with two workers and after a replay', async () => {
    await desk.own();
    const { id, statusUrl } = await desk.open({ language: 'es' });
    world.clock.advance(25 * HOUR);
    await Promise.all([world.settle(), world.settle()]);
    await support.rule(id, 'dismiss');
    await desk.list(NOTES, [POISON]);
    await Promise.all([world.settle(), world.settle()]);
    await world.settle();
    expect(subjects('rita@example.org')).toEqual([
      `Hemos recibido tu caso ${id}`,
      `Nuestra resolución sobre ${NOTES}`,
    ]);
    expect(smtp.to('rita@example.org')[0].text).toContain(statusUrl);
    expect(subjects('olga@example.org')).toEqual([
      `Your claim to ${NOTES}`,
      `${NOTES} is no longer Verified`,
    ]);
    expect(subjects('desk@example.org')).toEqual([`Reminder: case ${id} has waited 24 hours`]);

    const { bookmarks, vault } = world.get(EventLog);
    const before = (await world.events()).length;
    jest.spyOn(bookmarks, 'get').mockResolvedValue(null);
    await world.settle();
    for await (const key of vault.keys('key/person/')) await vault.destroy(key);
    await world.settle();
    expect(smtp.received).toHaveLength(5);
    expect(
      (await world.events()).slice(before).filter(({ stream }) => /^(delivery|case|listing)-/.test(stream)),
    ).toEqual([]);
  });

  it('waits visibly without SMTP, is retried after a failure, and records no address', async () => {
    await world.restart({ SELLO_SMTP_URL: '' });
    const { token } = await desk.open();
    await world.settle();
    const waiting = async () => (await support.get('/outbox')).body.items;
    const [{ id, ...delivery }] = await waiting();
    expect(delivery).toMatchObject({ status: 'waiting', attempts: 0 });
    const { body: mail } = await support.get(`/outbox/${id}`);
    expect(mail.to).toBe('rita@example.org');
    expect(mail.body).not.toContain(token);

    await world.restart();
    smtp.refuseWith = 451;
    await world.settle();
    await world.settle();
    expect(await waiting()).toMatchObject([{ status: 'waiting', attempts: 1, reason: 'SMTP EENVELOPE 451' }]);
    smtp.refuseWith = 550;
    world.clock.advance(MINUTE);
    await world.settle();
    expect(await waiting()).toMatchObject([{ status: 'failed', attempts: 2 }]);
    smtp.refuseWith = null;
    await support.post(`/outbox/${id}/retry`);
    await world.settle();
    expect([await waiting(), smtp.received.length]).toEqual([[], 1]);
    expect(JSON.stringify([logged, await world.events()])).not.toContain('rita@');
  });
});
