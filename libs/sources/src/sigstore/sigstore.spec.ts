import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { ATTESTATIONS, found, TRUST_ROOT, TRUST_ROOT_SUBJECT } from '#verification/core';
import { EvidenceTable, listingWith, packageRef, unfound } from '../../../../tests/support/evidence-table.js';
import { gather, scriptedUpstream } from '../../../../tests/support/scripted-upstream.js';
import { tempFolder } from '../../../../tests/support/temp.js';
import { sigstoreSources } from './index.js';
import { PublicRoot } from './public-root.js';
import { seedTrustRoot } from './trust-root.js';

const DAY = 24 * 60 * 60 * 1000;
const NOW = Date.UTC(2026, 0, 1);
const seed = seedTrustRoot();
const newer = { ...seed, timestampAuthorities: [] };
const ref = packageRef('npm', 'notes', '1.0.0');

function fileWith(content) {
  const file = join(tempFolder(), 'trusted_root.json');
  writeFileSync(file, content);
  return file;
}

async function rootFrom(sources, attestations = found({ attestations: [] })) {
  const evidence = new EvidenceTable().set(ATTESTATIONS, ref, attestations);
  await gather(sources, listingWith({ packages: [ref] }), evidence);
  return evidence.get(TRUST_ROOT, TRUST_ROOT_SUBJECT);
}

describe('the trust root', () => {
  it('is the configured file, as one object for every run', async () => {
    const { host } = await scriptedUpstream({}, { SELLO_SIGSTORE_ROOT: fileWith(JSON.stringify(newer)) });
    const sources = sigstoreSources(host);
    expect((await rootFrom(sources)).data).toEqual(newer);
    expect(await rootFrom(sources)).toBe(await rootFrom(sources));
  });

  it.each(['', '{}', '{"certificateAuthorities":[1],"tlogs":[1]}'])(
    'is refused at start if it is %j',
    async (content) => {
      const { host } = await scriptedUpstream({}, { SELLO_SIGSTORE_ROOT: fileWith(content) });
      expect(() => sigstoreSources(host)).toThrow(/^SELLO_SIGSTORE_ROOT: /);
    },
  );

  it('is left out of a run with no attestation', async () => {
    const { host } = await scriptedUpstream({});
    expect(await rootFrom(sigstoreSources(host), unfound('absent'))).toBeUndefined();
  });
});

describe('the public trust root', () => {
  /** Each call stands for a new process on one data folder. */
  function processes() {
    const dataDir = tempFolder();
    const state = { fetches: 0, served: JSON.stringify(newer) };
    async function fetchRoot() {
      state.fetches += 1;
      return state.served;
    }
    return {
      state,
      start: (offline = false) => new PublicRoot({ dataDir, offline, logger: { warn() {} } }, fetchRoot),
    };
  }

  it('is the seed, and never fetched, when offline', async () => {
    const { state, start } = processes();
    expect([(await start(true).current(NOW)).data, state.fetches]).toEqual([seed, 0]);
  });

  it('is refreshed at most daily, across processes', async () => {
    const { state, start } = processes();
    const running = start();
    await running.current(NOW);
    expect([(await start().current(NOW + DAY - 1)).data, state.fetches]).toEqual([newer, 1]);
    await running.current(NOW + DAY);
    expect(state.fetches).toBe(2);
  });

  it('stays the last one fetched when a refresh fails or we go offline', async () => {
    const { state, start } = processes();
    await start().current(NOW);
    state.served = 'junk';
    expect((await start().current(NOW + DAY)).data).toEqual(newer);
    expect((await start(true).current(NOW + 9 * DAY)).data).toEqual(newer);
  });
});
