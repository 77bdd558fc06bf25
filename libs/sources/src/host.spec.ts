import { describe, expect, it } from '@jest/globals';
import { z } from 'zod';
import { openNetwork } from '../../../tests/support/http-fixture.js';
import { declareUpstream } from './host.js';
import { jsonAnswer } from './upstream-answer.js';

const HUB = { name: 'Hub', setting: 'SELLO_HUB_URL', defaultUrl: 'https://hub.test' };

describe('declaring an upstream', () => {
  it('gives one client for a setting, at the default URL when it is blank', () => {
    const host = { network: openNetwork(), env: { SELLO_HUB_URL: ' ' } };
    expect(declareUpstream(host, HUB)).toBe(declareUpstream(host, HUB));
    expect(declareUpstream(host, HUB).baseUrl).toBe('https://hub.test');
  });

  it.each(['hub.test', 'ftp://hub.test', 'https://hub.test/?a'])('names the setting that holds %s', (url) => {
    const host = { network: openNetwork(), env: { SELLO_HUB_URL: url } };
    expect(() => declareUpstream(host, HUB)).toThrow(/^SELLO_HUB_URL: /);
  });
});

describe("reading an upstream's answer", () => {
  const read = (status, body) => jsonAnswer(HUB, { ok: true, status, body: Buffer.from(body) }, z.number());

  it('finds only a 200 that fits the schema', () => {
    expect(read(200, '1')).toEqual({ status: 'found', data: 1 });
    expect([read(200, '"1"'), read(200, '<'), read(401, '1')].map(({ reason }) => reason.en)).toEqual([
      'We could not read the reply from Hub',
      'We could not read the reply from Hub',
      'Hub refused our credentials (HTTP 401)',
    ]);
  });
});
