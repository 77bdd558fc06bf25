import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { Importer } from '#intake';
import { readServerJson } from '#verification/core';
import { servedDocument, versionOf } from '../../libs/directory/src/subregistry/served-document.js';
import { startWorld } from '../support/world.js';
import { sample, samplePath, samplesIn } from './upstream-samples.js';

const ajv = new Ajv({ strict: false });
addFormats(ajv);
const validate = ajv.compile(sample('registry/server.schema.2025-12-11.json'));

function faultsOf(server) {
  return validate(server) ? [] : [`${server.name}: ${ajv.errorsText(validate.errors)}`];
}

function textOf(file) {
  const bytes = readFileSync(samplePath(file));
  return (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
}

function served(row) {
  const { document, listing } = readServerJson(row, 'import').registration;
  return JSON.parse(JSON.stringify(servedDocument(document, listing.name, versionOf(listing))));
}

const official = textOf('registry/official-2025-12-18.jsonl.gz')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

describe('the subregistry, against the official schema', () => {
  it.each(samplesIn('registry', /^(legacy|official|page)/))(
    'serves every listing of %s as a valid server.json',
    async (file) => {
      const world = await startWorld();
      try {
        const { added } = await world.get(Importer).import(textOf(file));
        await world.runtime.catchUp();
        const servers = [];
        for (let cursor = ''; cursor !== undefined;) {
          const page = await world.json(
            `/v0.1/servers?limit=100&include_deleted=true&cursor=${encodeURIComponent(cursor)}`,
          );
          servers.push(...page.servers.map(({ server }) => server));
          cursor = page.metadata.nextCursor;
        }
        expect(added).toBeGreaterThan(0);
        expect(servers).toHaveLength(added);
        expect(servers.flatMap(faultsOf)).toEqual([]);
      } finally {
        await world.close();
      }
    },
    120_000,
  );

  it('changes nothing but an outdated $schema in a document that was valid, and loses no package or endpoint of any', () => {
    const partsOf = ({ packages, remotes }) => [packages?.length ?? 0, remotes?.length ?? 0];
    for (const row of official) {
      const server = served(row);
      expect(faultsOf(server)).toEqual([]);
      expect(partsOf(server)).toEqual(partsOf(row.server));
      if (!validate(row.server)) continue;
      const { $schema, _meta, ...published } = row.server;
      expect(server).toMatchObject(published);
    }
  });

  it('serves a valid document whatever is put in any field', () => {
    const junk = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.webUrl({ withFragments: true, withQueryParameters: true }),
      fc.string().map((rest) => `https://${rest}`),
    );
    const pathsOf = (value) =>
      typeof value === 'object' && value !== null
        ? Object.entries(value).flatMap(([key, child]) => [
            [key],
            ...pathsOf(child).map((path) => [key, ...path]),
          ])
        : [];
    const spoilt = fc.property(fc.constantFrom(...official), fc.nat(), junk, (row, pick, value) => {
      const server = JSON.parse(JSON.stringify(row.server));
      const paths = pathsOf(server).filter(([key]) => key !== 'name');
      const path = paths[pick % paths.length];
      path.slice(0, -1).reduce((parent, key) => parent[key], server)[path.at(-1)] = value;
      expect(faultsOf(served(server))).toEqual([]);
    });
    fc.assert(spoilt, { numRuns: 3000 });
  });
});
