import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import { Importer } from '#intake';
import { MINUTE } from '#kernel';
import { intakeWorld } from '../support/intake.js';

const NOTES = 'io.github.acme/notes';
const OFFICIAL = 'io.modelcontextprotocol.registry/official';
const server = (name, version = '1.0.0') => ({ name, description: 'A server', version });
const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join('\n');

async function importText(world, text) {
  const result = await world.get(Importer).import(text);
  await world.runtime.catchUp();
  return result;
}

describe('sello import', () => {
  it('takes the good rows, names the bad one, checks nothing, and changes nothing the second time', async () => {
    const world = await intakeWorld();
    const text = lines(server(NOTES), { name: 'no slash' }, server(NOTES, '1.1.0'), server('com.example/b'));
    const rejected = [{ line: 2, reason: expect.stringContaining('one slash') }];
    const first = await world.cli(['import', world.file('rows.gz', gzipSync(text)), '--json']);
    expect([first.code, first.json()]).toEqual([0, { added: 2, updated: 0, unchanged: 0, rejected }]);
    const events = await world.events();
    expect(events.map(({ type }) => type)).not.toContain('CheckRunCompleted');

    const second = await world.cli(['import', '-', '--json'], {
      input: Buffer.from(`\uFEFF${text}`, 'utf16le'),
    });
    expect(second.json()).toEqual({ added: 0, updated: 0, unchanged: 2, rejected });
    expect(await world.events()).toEqual(events);
  });

  it('exits 2 if no row can be read, and 3 if the registry cannot say what a name is', async () => {
    const world = await intakeWorld();
    const unreadable = await world.cli(['import', '-'], { input: '\u001b[2Jnonsense' });
    expect(unreadable).toMatchObject({ code: 2, stdout: expect.stringContaining('Rejected line 1') });
    expect(unreadable.stdout).not.toContain('\u001b');
    world.sandbox.registry.fail('nonsense');
    const unanswered = await world.cli(['import', '-', '--json'], { input: `${NOTES}\nnpm:notes` });
    expect(unanswered.code).toBe(3);
    expect(unanswered.json()).toMatchObject({
      added: 1,
      rejected: [{ line: 1, reason: expect.stringContaining('MCP Registry') }],
    });
  });
});

describe('importing', () => {
  const flagged = (version, official) => ({
    server: server(NOTES, version),
    _meta: { [OFFICIAL]: official },
  });

  it.each([
    [
      'the row that says it is the latest',
      [flagged('1.0.0', { isLatest: true }), flagged('2.0.0', { isLatest: false })],
      '1.0.0',
    ],
    ['the highest version', [server(NOTES, '1.10.0'), server(NOTES, '1.9.0')], '1.10.0'],
    [
      'the last published',
      [flagged('b', { publishedAt: '2026-02-01' }), flagged('a', { publishedAt: '2026-01-01' })],
      'b',
    ],
    ['the last in the file', [server(NOTES, 'b'), server(NOTES, 'a')], 'a'],
  ])('lets %s stand for a name', async (_, rows, version) => {
    const world = await intakeWorld();
    expect(await importText(world, lines(...rows))).toMatchObject({ added: 1, updated: 0 });
    expect(world.entry(NOTES).registration).toMatchObject({ origin: 'import', listing: { version } });
  });

  it('updates its own listings, and never one that came from the registry', async () => {
    const world = await intakeWorld();
    await importText(world, lines(server(NOTES)));
    expect(await importText(world, lines(server(NOTES, '2.0.0')))).toMatchObject({ updated: 1 });
    world.sandbox.registry.put(server(NOTES, '3.0.0'));
    await world.sync();
    expect(await importText(world, lines(server(NOTES, '3.0.0')))).toMatchObject({
      unchanged: 1,
      rejected: [],
    });
    expect(await importText(world, lines(server(NOTES, '4.0.0')))).toMatchObject({
      updated: 0,
      rejected: [{ line: 1, reason: expect.stringContaining('cannot overwrite') }],
    });
    expect(world.entry(NOTES).registration).toMatchObject({
      origin: 'registry',
      listing: { version: '3.0.0' },
    });
  });

  it('looks a table’s names up in the registry, and lists its packages and URLs as they are', async () => {
    const world = await intakeWorld();
    world.sandbox.registry.put(server(NOTES));
    const table = `Name\n${NOTES}\ncom.example/unknown\npypi:Acme_Notes\nhttps://github.com/acme/notes\n${NOTES}`;
    expect(await importText(world, table)).toMatchObject({
      added: 3,
      rejected: [{ line: 3, reason: expect.stringContaining('no server of this name') }],
    });
    const origins = [NOTES, 'pypi:acme-notes', 'repo:github.com/acme/notes'].map(
      (name) => world.entry(name).registration.origin,
    );
    expect(origins).toEqual(['registry', 'import', 'import']);
  });

  it('keeps a listing with an odd field, says so, and checks it on what it has', async () => {
    const world = await intakeWorld();
    const published = await world.publish(NOTES, { listed: false });
    const { notes } = await importText(world, lines({ ...published, remotes: 'soon', description: null }));
    expect(notes).toEqual([{ line: 1, reason: expect.stringContaining('remotes') }]);
    await world.sweep();
    expect(world.entry(NOTES).mark).toBe('verified');
  });
});

describe('a visitor’s request', () => {
  async function ask(world, target) {
    const headers = { 'content-type': 'application/json' };
    const response = await world.fetch('/api/v1/requests', {
      method: 'POST',
      headers,
      body: JSON.stringify({ target }),
    });
    return { status: response.status, ...(await response.json()) };
  }

  it('lists a registry name, and re-checks it no sooner than five minutes after a run', async () => {
    const world = await intakeWorld();
    await world.publish(NOTES);
    expect(await ask(world, NOTES)).toEqual({ status: 202, server: NOTES, outcome: 'listed' });
    await world.sweep();
    expect(world.entry(NOTES)).toMatchObject({ mark: 'verified', registration: { origin: 'registry' } });
    expect((await ask(world, NOTES)).outcome).toBe('checked-recently');
    world.clock.advance(5 * MINUTE);
    for (let times = 0; times < 2; times++) expect((await ask(world, NOTES)).outcome).toBe('queued');
    await world.sweep();
    expect(await world.triggers(NOTES)).toEqual(['visitor', 'visitor']);
  });

  it('lists a package at its newest version, and never changes a listing', async () => {
    const world = await intakeWorld();
    await world.publish(NOTES);
    await importText(world, 'npm:pinned@1.0.0');
    await ask(world, 'npm:@acme/notes@0.0.1');
    await ask(world, 'npm:pinned@0.0.1');
    expect(world.entry('npm:@acme/notes').registration).toMatchObject({
      origin: 'visitor',
      listing: { version: null },
    });
    expect(world.entry('npm:pinned').registration).toMatchObject({
      origin: 'import',
      listing: { version: '1.0.0' },
    });
  });

  it('lists nothing that does not exist, and no URL', async () => {
    const world = await intakeWorld();
    const targets = ['com.example/unknown', 'npm:unknown', await world.sandbox.endpoint(), 'two words', ''];
    const statuses = [];
    for (const target of targets) statuses.push((await ask(world, target)).status);
    expect(statuses).toEqual([404, 404, 400, 400, 400]);
    world.sandbox.registry.fail('nonsense');
    expect((await ask(world, NOTES)).status).toBe(503);
    expect((await world.json('/api/v1/stats')).servers).toBe(0);
  });

  it('answers the form with a page in the visitor’s language, up to twenty times an hour', async () => {
    const world = await intakeWorld();
    await world.publish(NOTES);
    const post = (target) =>
      world.fetch('/requests?lang=es', { method: 'POST', body: new URLSearchParams({ target }) });
    const page = await (await post(NOTES)).text();
    expect(page).toContain('Ya está en el directorio');
    expect(page).toContain(`href="/servers/${encodeURIComponent(NOTES)}"`);
    expect(await (await post('<script>')).text()).toContain('&lt;script');
    for (let times = 2; times < 20; times++) expect((await post(NOTES)).status).toBe(202);
    expect((await post(NOTES)).status).toBe(429);
  });
});
