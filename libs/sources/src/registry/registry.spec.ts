import { describe, expect, it } from '@jest/globals';
import { OFFICIAL_META } from '#verification/core';
import { OUTAGES, scriptedUpstream } from '../../../../tests/support/scripted-upstream.js';
import { RegistryClient } from './index.js';

const NAME = 'io.github.acme/notes';
const LATEST = '/v0.1/servers/io.github.acme%2Fnotes/versions/latest';
const row = { server: { name: NAME }, _meta: { [OFFICIAL_META]: { status: 'deleted', isLatest: true } } };

async function registryWith(routes) {
  const { host, requests } = await scriptedUpstream(routes);
  return { registry: new RegistryClient(host), requests };
}

describe('the MCP Registry', () => {
  it('gives a deleted server only when asked to', async () => {
    const { registry } = await registryWith({ [`${LATEST}?include_deleted=true`]: row });
    expect((await registry.latest(NAME)).status).toBe('absent');
    expect((await registry.latest(NAME, { includeDeleted: true })).data).toMatchObject(row);
  });

  it.each(['..', `a/${'b'.repeat(9000)}`])('is not asked for a name that cannot exist (%#)', async (name) => {
    const { registry, requests } = await registryWith({});
    expect([(await registry.latest(name)).status, requests.length]).toEqual(['absent', 0]);
  });

  it('encodes the cursor and filters of a page', async () => {
    const { registry, requests } = await registryWith({
      '*': { servers: [row], metadata: { nextCursor: 'next' } },
    });
    const page = await registry.page({
      cursor: 'a/b:1+2',
      updatedSince: '2026-01-01T00:00:00Z',
      latestOnly: true,
    });
    expect(page.data).toMatchObject({ rows: [row], nextCursor: 'next' });
    expect(requests[0].url).toBe(
      '/v0.1/servers?limit=100&cursor=a%2Fb%3A1%2B2&updated_since=2026-01-01T00%3A00%3A00Z&version=latest',
    );
  });

  it.each([
    { servers: [] },
    { servers: null, metadata: {} },
    { servers: [], metadata: { nextCursor: 'same' } },
  ])('ends the list when the cursor is missing or repeats (%#)', async (body) => {
    const { registry } = await registryWith({ '*': body });
    expect((await registry.page({ cursor: 'same' })).data).toEqual({ rows: [], nextCursor: null });
  });

  it('passes a bad row on, rather than losing it or its page', async () => {
    const { registry } = await registryWith({ '*': { servers: ['junk', { server: 7, _meta: 7 }, row] } });
    expect((await registry.page()).data.rows.map(({ server }) => server)).toEqual([null, 7, row.server]);
  });

  it.each(OUTAGES)('is unavailable on %s', async (_, outage) => {
    const { registry } = await registryWith({ '*': outage });
    expect([(await registry.latest(NAME)).status, (await registry.page()).status]).toEqual([
      'unavailable',
      'unavailable',
    ]);
  });
});
