import { describe, expect, it } from '@jest/globals';
import { NAMESPACE_PROOF } from '#verification/core';
import { EvidenceTable, listingWith } from '../../../../tests/support/evidence-table.js';
import { gather } from '../../../../tests/support/scripted-upstream.js';
import { namespaceSources } from './index.js';

const PROOF = `v=MCPv1; k=ed25519; p=${Buffer.alloc(32).toString('base64')}`;
const TIMEOUT = { ok: false, kind: 'timeout' };

/** A proof lives on a public HTTPS name, which no loopback server can be, so the guarded client is scripted. */
async function lookUp({
  records = {},
  file = TIMEOUT,
  down = false,
  offline = false,
  origin = 'registry',
  name = 'com.example.mcp/notes',
}) {
  const asked = [];
  const guarded = {
    async txt(hostname) {
      asked.push(hostname);
      return down ? TIMEOUT : { ok: true, records: records[hostname] ?? [] };
    },
    async request(request) {
      asked.push(request);
      return file;
    },
  };
  const sources = namespaceSources({ offline, network: { guarded, isDown: async () => down } });
  const evidence = await gather(sources, listingWith({ name }), new EvidenceTable(), origin);
  return { answer: evidence.get(NAMESPACE_PROOF, 'mcp.example.com'), asked };
}

describe('a domain’s proof', () => {
  it('is looked for on the domain, its parents and its well-known file, without redirects', async () => {
    const { answer, asked } = await lookUp({ records: { 'example.com': ['v=spf1 -all', PROOF] } });
    expect(answer.data).toEqual({ dns: true, file: false });
    expect(asked).toMatchObject([
      'mcp.example.com',
      'example.com',
      {
        url: 'https://mcp.example.com/.well-known/mcp-registry-auth',
        followRedirects: false,
        maxBytes: 4096,
      },
    ]);
  });

  it.each([
    [200, `${PROOF}\n`, true],
    [200, '<html>', false],
    [301, PROOF, false],
  ])('is a file only if it is served with 200 and holds the line (%#)', async (status, body, file) => {
    const { answer } = await lookUp({ file: { ok: true, status, body: Buffer.from(body) } });
    expect(answer.data).toEqual({ dns: false, file });
  });

  it.each([{ offline: true }, { down: true }])('is unavailable when the fault is ours: %j', async (state) => {
    expect((await lookUp(state)).answer.status).toBe('unavailable');
  });

  it.each([{ origin: 'import' }, { name: 'io.github.acme/notes' }, { offline: true }])(
    'is not looked for with %j',
    async (state) => {
      expect((await lookUp(state)).asked).toEqual([]);
    },
  );
});
