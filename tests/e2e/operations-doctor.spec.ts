import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { SMTPServer } from 'smtp-server';
import { EventLog, Keyring } from '#kernel';
import { EventStoreDouble } from '../support/eventstore-double/index.js';
import { tempFolder } from '../support/temp.js';
import { spawnCli, startWorld } from '../support/world.js';

let world;
beforeAll(async () => void (world = await startWorld()));
afterAll(() => world.close());

async function doctor(env = {}) {
  const result = await world.cli(['doctor', '--json'], { env });
  const { ok, parts } = result.json();
  return { ...result, ok, parts, part: (name) => parts.find(({ part }) => part === name) };
}

describe('sello doctor', () => {
  it('exits 0 when there is only advice, and shows the quota but not the token', async () => {
    const { code, stdout } = await world.cli(['doctor'], { env: { GITHUB_TOKEN: 'ghp_hunter2' } });
    expect(stdout).toMatch(/! settings +SELLO_ALLOW_LOCAL is on/);
    expect(stdout).toMatch(/✓ GitHub .* of \d+ requests left/);
    expect(stdout).toContain('Nothing is wrong');
    expect(stdout).not.toContain('hunter2');
    expect(code).toBe(0);
  });

  it('asks no public service when offline', async () => {
    const { code, json } = await spawnCli(['doctor', '--json'], { env: { SELLO_DATA_DIR: tempFolder() } })
      .done;
    const skipped = json().parts.filter(({ status }) => status === 'skipped');
    expect(skipped.map(({ part }) => part)).toEqual(expect.arrayContaining(['GitHub', 'npm', 'OSV']));
    expect(code).toBe(0);
  });

  it.each([
    ['SELLO_OFFLINE', 'perhaps'],
    ['SELLO_NPM_URL', 'ftp://user:hunter2@127.0.0.1'],
  ])('exits 2 and names a bad %s', async (name, value) => {
    const { code, part, stdout } = await doctor({ [name]: value });
    expect(part('settings')).toMatchObject({ status: 'bad-setting', detail: expect.stringContaining(name) });
    expect(stdout).not.toContain('hunter2');
    expect(code).toBe(2);
  });

  it('exits 2 for a data folder that cannot be made', async () => {
    const { code, part } = await doctor({ SELLO_DATA_DIR: join(world.file('plain', ''), 'data') });
    expect(part('data folder').fix).toContain('SELLO_DATA_DIR');
    expect(code).toBe(2);
  });

  it('exits 2 for a secret that does not open the log’s keys', async () => {
    await world.get(Keyring).obtain('any');
    const { code, part } = await doctor({ SELLO_SECRET: 'not the secret of this log' });
    expect(part('secret').status).toBe('bad-setting');
    expect(code).toBe(2);
  });

  it.each([
    ['osv', 'down', 'OSV', 'SELLO_OSV_URL', 3],
    ['scorecard', 'server-error', 'OpenSSF Scorecard', 'SELLO_SCORECARD_URL', 3],
    ['github', 'rate-limited', 'GitHub', 'Wait until', 3],
    ['github', 'bad-token', 'GitHub', 'GITHUB_TOKEN', 2],
  ])('says what to do when %s is %s', async (upstream, fault, name, fix, exitCode) => {
    const recover = world.sandbox[upstream].fail(fault);
    const { code, ok, part } = await doctor({ GITHUB_TOKEN: 'ghp_any' }).finally(recover);
    expect(part(name).fix).toContain(fix);
    expect(part('npm').status).toBe('ok');
    expect({ code, ok }).toEqual({ code: exitCode, ok: false });
  });

  it('exits 3 when EventStoreDB is down, without its password, and still tries the sources', async () => {
    const store = await new EventStoreDouble().start();
    store.stop();
    const url = store.url.replace('//', '//admin:hunter2@');
    const { code, part, stdout, stderr } = await doctor({ SELLO_EVENTSTORE_URL: url, SELLO_SECRET: 'any' });
    expect(part('store')).toMatchObject({
      status: 'unreachable',
      fix: expect.stringContaining('EventStoreDB'),
    });
    expect(part('npm').status).toBe('ok');
    expect(stdout + stderr).not.toContain('hunter2');
    expect(code).toBe(3);
  });

  it('exits 3 when the embedded log is corrupt', async () => {
    const folder = tempFolder();
    writeFileSync(join(folder, 'log.sqlite'), 'not a database '.repeat(100));
    const { code, stdout } = await spawnCli(['doctor'], { env: { SELLO_DATA_DIR: folder } }).done;
    expect(stdout).toMatch(/✗ store .*corrupt/);
    expect(code).toBe(3);
  });

  it('signs in to the mail server', async () => {
    const smtp = new SMTPServer({
      disabledCommands: ['STARTTLS'],
      disableReverseLookup: true,
      onAuth: ({ password }, _, done) =>
        password === 'right' ? done(null, { user: 1 }) : done(new Error('No')),
    });
    await once(smtp.listen(0, '127.0.0.1'), 'listening');
    const { port } = smtp.server.address();
    const mail = async (password) =>
      (await doctor({ SELLO_SMTP_URL: `smtp://sello:${password}@127.0.0.1:${port}` })).part('mail').status;
    const answers = [await mail('right'), await mail('wrong')];
    await new Promise((resolve) => smtp.close(resolve));
    expect([...answers, await mail('right')]).toEqual(['ok', 'bad-setting', 'unreachable']);
  });
});

describe('parked work', () => {
  it('shows in doctor and the metrics until it is requeued', async () => {
    const { queue } = world.get(EventLog);
    const metrics = async () => (await world.fetch('/metrics')).text();
    await queue.enqueue([{ id: 'poison', partition: 'host', payload: {} }]);
    const handle = () => Promise.reject(new Error('Always fails'));
    await queue.consume({ concurrency: 1, handle, signal: new AbortController().signal, untilEmpty: true });

    const { code, part } = await doctor();
    expect(part('queue')).toMatchObject({ status: 'stuck', fix: expect.stringContaining('sello requeue') });
    expect(code).toBe(1);
    expect(await metrics()).toMatch(/^sello_queue_depth 0\n[^]*^sello_queue_parked 1$/m);

    expect((await world.cli(['requeue', '--json'])).json()).toEqual({ requeued: 1 });
    expect(await metrics()).toMatch(/^sello_queue_depth 1\n[^]*^sello_queue_parked 0$/m);
  });
});
