import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, it } from '@jest/globals';
import { categoryFromName, topicFromTools } from '#directory';
import { samplePath } from './upstream-samples.js';

/** Model-labelled. A server is known by the start of a seeded hash of its name, which also drew the sample. */
const labels = JSON.parse(readFileSync(new URL('category-labels.json', import.meta.url), 'utf8'));
const keyOf = (server) => hash('sha256', `sello ${server}`).slice(0, 8);

function categoryOf({ server, description, tools }) {
  const names = tools.map(({ name }) => name);
  return (
    categoryFromName({ name: server, title: null, description }) ??
    topicFromTools({ count: names.length, names })
  );
}

it('gives at least 89 of the 100 labelled servers their label', () => {
  const corpus = gunzipSync(readFileSync(samplePath('../corpus/ordinary-servers.jsonl.gz'))).toString();
  const servers = corpus
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const byKey = new Map(servers.map((server) => [keyOf(server.server), server]));
  const verdicts = Object.entries(labels).flatMap(([label, keys]) =>
    keys.map((key) => categoryOf(byKey.get(key)) === label),
  );
  expect(verdicts).toHaveLength(100);
  expect(verdicts.filter(Boolean).length).toBeGreaterThanOrEqual(89);
});
