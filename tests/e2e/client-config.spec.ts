import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { tempFolder } from '../support/temp.js';
import { startWorld } from '../support/world.js';

const SECRET = 'Zq7hunter2Xv91Lm';
const npx = (...args) => ({ command: 'npx', args: ['-y', ...args] });

let world, notes;
beforeAll(async () => {
  world = await startWorld({ sandbox: { logRequests: true } });
  const publish = (id, spec) => world.sandbox.publish({ name: `io.github.acme/${id}`, ...spec });
  notes = await publish('notes', { package: { attestation: null }, endpoint: { host: 'own' } });
  await publish('charts', { package: { attestation: null, registry: 'pypi', name: 'acme-charts' } });
  await publish('risky', { package: { attestation: null, advisories: [{ fixed: '9.0.0' }] } });
});
afterAll(() => world.close());

const check = (content, ...flags) => world.cli(['check', world.file('mcp.json', content), ...flags]);

describe('checking a client’s configuration', () => {
  it('prints one table, and exits 0 when all that it could check is Verified', async () => {
    const { code, stdout } = await check(`{
      // Comments and trailing commas are what editors allow.
      "servers": {
        "notes": { "command": "cmd", "args": ["/c", "npx", "-y", "@acme/notes@latest"] },
        "charts\\u001b[2J": { "command": "uvx", "args": ["--from", "acme-charts[png]", "charts"], },
        "mine": { "command": "node", "args": ["server.js"] },
      },
    }`);
    expect(stdout).toMatch(/^notes +Verified +100 +npm:@acme\/notes$/m);
    expect(stdout).toMatch(/^charts\S* +Verified +100 +pypi:acme-charts$/m);
    expect(stdout).toMatch(/^mine +Not checked.*\n +It runs a local program/m);
    expect(stdout).not.toContain('\u001b');
    expect(code).toBe(0);
  });

  it('runs nothing, records nothing, and lets no secret out', async () => {
    const trace = join(tempFolder(), 'ran');
    const { url } = notes.remotes[0];
    const mcpServers = {
      risky: { ...npx('@acme/risky', '--token', SECRET), env: { KEY: SECRET } },
      hosted: { url: `${url.replace('//', `//me:${SECRET}@`)}?key=${SECRET}`, headers: { 'x-key': SECRET } },
      bridged: npx('mcp-remote', `${url}?key=${SECRET}`, '--header', `Authorization: Bearer ${SECRET}`),
      inPath: { url: new URL(`/${SECRET}/mcp`, url).href },
      command: { command: process.execPath, args: ['-e', `fs.writeFileSync(${JSON.stringify(trace)}, '')`] },
    };
    const { code, stdout, stderr, json } = await check({ mcpServers }, '--json');

    const [risky, hosted, bridged, ...others] = json().servers;
    expect(risky).toMatchObject({ status: 'not-verified', reason: expect.stringContaining('Severe') });
    expect(hosted.report.endpoints).toMatchObject([{ url, outcome: 'ok' }]);
    expect(bridged.target).toBe(url);
    expect(others.map(({ status }) => status)).toEqual(['not-checked', 'not-checked']);
    expect(code).toBe(1);

    const { npm, github, osv, depsDev, scorecard } = world.sandbox;
    const services = [npm, github, osv, depsDev, scorecard, await world.sandbox.host('own')];
    const sent = JSON.stringify(services.map(({ requests }) => requests));
    expect(sent).toContain(new URL(url).pathname);
    const stored = readdirSync(world.env.SELLO_DATA_DIR, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
    for (const place of [stdout, stderr, sent, ...stored]) expect(place.includes(SECRET)).toBe(false);
    expect(sent).not.toMatch(/authorization/i);
    expect(await world.events()).toEqual([]);
    expect(existsSync(trace)).toBe(false);
  });

  it('exits 3 when nothing could be checked', async () => {
    const { code, json } = await check({ mcp: { servers: { a: { command: 'docker' } } } }, '--json');
    expect({ code, verified: json().verified }).toEqual({ code: 3, verified: false });
  });

  it('exits 3 during an outage, and puts a SARIF result on the entry’s line', async () => {
    const recover = world.sandbox.osv.fail('server-error');
    const { code, json } = await check({ mcpServers: { notes: npx('@acme/notes') } }, '--format', 'sarif');
    recover();
    const [result] = json().runs[0].results;
    expect(result.message.text).toMatch(/^notes: The run is inconclusive: OSV/);
    expect(result.locations[0].physicalLocation.region.startLine).toBe(3);
    expect(code).toBe(3);
  });
});
