import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { deskOf, NOTES, POISON } from '../support/desk.js';
import { startWorld } from '../support/world.js';

let world, desk, support;
beforeAll(async () => {
  world = await startWorld();
  desk = deskOf(world);
  support = await desk.staff('support');
  await desk.list();
});
afterAll(() => world.close());

async function submit(path, fields) {
  const headers = { authorization: `Bearer ${support.token}` };
  const reply = await world.fetch(path, { method: 'POST', headers, body: new URLSearchParams(fields) });
  return { status: reply.status, location: reply.headers.get('location'), html: await reply.text() };
}

it('The form for a mailed case keeps what was typed until it is right', async () => {
  const receivedAt = world.clock.now().slice(0, 16);
  const fields = { kind: 'harm', message: 'It came by post.', email: 'rita@example.org', receivedAt };
  expect(await submit('/desk/new-case', { ...fields, server: 'io.github.acme/nobody' })).toMatchObject({
    status: 400,
    html: expect.stringContaining(fields.message),
  });
  expect(await submit('/desk/new-case', { ...fields, server: NOTES })).toMatchObject({
    status: 303,
    location: expect.stringMatching(/^\/desk\/cases\/./),
  });
});

it('A ruling’s form comes back filled in when refused, and otherwise rules', async () => {
  const page = `/desk/cases/${(await desk.open()).id}`;
  const ruling = { decision: 'suspend', reason: 'We saw it happen.', rulingsSeen: '0' };
  for (const step of ['preview', 'resolution'])
    expect(await submit(`${page}/${step}`, { ...ruling, expiresAt: 'soon' })).toMatchObject({
      status: 400,
      html: expect.stringContaining(ruling.reason),
    });
  expect((await submit(`${page}/preview`, ruling)).status).toBe(200);
  expect((await desk.server()).mark).toBe('verified');
  expect(await submit(`${page}/resolution`, ruling)).toMatchObject({ status: 303, location: page });
  expect((await desk.server()).mark).toBe('suspended');
});

it.each([[[]], [[1]], [[0, 2]]])('A refused ruling keeps ticked just the findings %j', async (places) => {
  const server = 'io.github.acme/flagged';
  const report = await desk.list(server, [POISON, POISON, POISON]);
  const ids = report.check('hidden-instructions').findings.map(({ id }) => id);
  const { id } = await desk.open({ server, kind: 'dispute', checkId: 'hidden-instructions' });
  const ticked = places.map((place) => ids[place]);
  const { status, html } = await submit(`/desk/cases/${id}/preview`, [
    ...Object.entries({ decision: 'correct', reason: ' ', rulingsSeen: '0' }),
    ...ticked.map((findingId) => ['findingIds', findingId]),
  ]);
  expect(status).toBe(400);
  expect([...html.matchAll(/value="(\w{32})" checked/g)].map(([, each]) => each)).toEqual(ticked);
});

it.each(['dispute', 'reply'])('An owner’s refused %s keeps its check and its words', async (action) => {
  const { id, token } = await desk.own();
  const message = 'x'.repeat(20_001);
  const { status, html } = await submit(`/owner/${id}`, { token, action, checkId: 'license', message });
  expect(status).toBe(400);
  expect(html).toContain(message);
  expect(html.match(/<option value="license" selected/g)).toHaveLength(1);
});

it.each([
  ['es', { email: 'rita@casa' }, 'Indica una dirección de correo'],
  ['es', { message: ' ' }, 'Escribe un mensaje.'],
  ['es', { message: 'x'.repeat(20_001) }, '20000 caracteres como máximo'],
  ['en', { message: '' }, 'Write a message.'],
])('A public form in %s says what is wrong in that language (%#)', async (language, fault, words) => {
  const fields = { kind: 'harm', message: 'Leyó mis archivos.', email: 'rita@example.org', ...fault };
  expect(await submit(`/report/${NOTES}?lang=${language}`, fields)).toMatchObject({
    status: 400,
    html: expect.stringContaining(words),
  });
});

it('A reporter’s page refuses in the reporter’s language, and the API in English', async () => {
  const { id, token } = await desk.open();
  const appeal = { token, type: 'appeal', message: 'Demasiado pronto' };
  expect((await submit(`/cases/${id}?lang=es`, appeal)).html).toContain('Aún no hay resolución que apelar');
  expect((await desk.anyone.post(`/cases/${id}/appeal`, appeal)).body.detail).toContain(
    'no ruling to appeal',
  );
});
