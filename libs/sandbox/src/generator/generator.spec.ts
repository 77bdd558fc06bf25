import { describe, expect, it } from '@jest/globals';
import { startSandbox } from '../index.js';
import { daysBefore } from '../time.js';
import { FLAWS } from './flaws.js';
import { generateServers } from './generate.js';
import { PROFILES } from './profiles.js';

const NOW = '2026-06-01T00:00:00.000Z';

/** Six weeks of the demo: each change, with the number of advisories that then affect the server's package. */
async function history() {
  let now = NOW;
  const sandbox = await startSandbox({ now: () => now });
  try {
    const population = await sandbox.populate({ profile: 'demo' });
    const changes = [];
    for (let week = 0; week < 6; week += 1) {
      now = daysBefore(now, -7);
      for (const { name, kind } of await population.advanceWeek()) {
        const [first] = sandbox.registry.rowsOf(name).at(-1).server.packages ?? [];
        const ecosystem = first?.registryType === 'pypi' ? 'PyPI' : 'npm';
        const ids = first
          ? sandbox.osv.affecting(ecosystem, first.identifier, first.version).map(({ id }) => id)
          : [];
        changes.push({ name, kind, advisories: ids.filter((id) => id.startsWith('GHSA')).length });
      }
    }
    return changes;
  } finally {
    await sandbox.close();
  }
}

describe('the generator', () => {
  it('gives the same servers for the same seed, and others for another', () => {
    expect(generateServers(PROFILES.demo, 1, NOW)).toEqual(generateServers(PROFILES.demo, 1, NOW));
    expect(generateServers(PROFILES.demo, 2, NOW)).not.toEqual(generateServers(PROFILES.demo, 1, NOW));
  });

  it('plants every kind of flaw in the demo', () => {
    const flaws = generateServers(PROFILES.demo, 1, NOW).flatMap(({ flaw }) => flaw ?? []);
    expect(flaws).toEqual(Object.keys(FLAWS));
  });

  it("gives distinct example names in the real registry's mix", () => {
    const specs = generateServers({ ...PROFILES.registry, count: 5000 }, 1, NOW).map(({ spec }) => spec);
    const share = (test) => specs.filter(test).length / specs.length;
    expect(new Set(specs.map(({ name }) => name)).size).toBe(5000);
    expect(share(({ name }) => /^(io\.github\.example-|com\.example\.)/.test(name))).toBe(1);
    expect(share((spec) => !spec.repository)).toBeCloseTo(0.25, 1);
    expect(share((spec) => spec.endpoint && !spec.package)).toBeCloseTo(0.57, 1);
  });

  it('moves the world on repeatably, with advisories that appear and are fixed', async () => {
    const changes = await history();
    const advisoriesAfter = (wanted) =>
      new Set(changes.filter(({ kind }) => kind === wanted).map((one) => one.advisories));
    expect(new Set(changes.map(({ kind }) => kind))).toEqual(
      new Set(['release', 'readme', 'tools', 'advisory', 'fix']),
    );
    expect(advisoriesAfter('advisory')).toEqual(new Set([1]));
    expect(advisoriesAfter('fix')).toEqual(new Set([0]));
    expect(await history()).toEqual(changes);
  });
});
