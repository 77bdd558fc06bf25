import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { InputError } from '#kernel';
import { damaged, jsonWith, unlessRefused } from '../../../../tests/support/generated.js';
import { readScanRecords } from './scan-records.js';

const read = (source) => readScanRecords(source, 'tools.json');

describe('a file to scan', () => {
  const text = fc.string({ unit: 'binary' });
  const records = fc.array(
    fc.record({ tools: fc.array(fc.record({ name: text, description: text })), readme: text }),
    { minLength: 1 },
  );

  it.each([
    ['JSON Lines', (all) => all.map((each) => JSON.stringify(each)).join('\r\n\n')],
    ['an array', (all) => JSON.stringify(all, null, 2)],
  ])('gives back the records of %s, in order', (_, write) => {
    fc.assert(fc.property(records, (all) => expect(read(write(all))).toMatchObject(all)));
  });

  it('takes an array of tools for one record, even if a tool has a field named as a record’s', () => {
    const tools = [{ name: 'a', inputSchema: {}, tools: [] }, { name: 'b' }];
    expect(read(JSON.stringify(tools))).toMatchObject([{ tools }]);
  });

  it.each([
    ['[{"tools": []}, {"tools": [{}]}]', 'tools.json, record 2: tools[0].name'],
    ['{"tools": []}\r\r\n\n{"tools": [{}]}', 'tools.json, line 4: tools[0].name'],
  ])('says which record of %j is wrong', (source, fault) => expect(() => read(source)).toThrow(fault));

  it('is refused past its limits', () => {
    expect(() => read('[{"a":'.repeat(100_000))).toThrow('more than 256 levels deep');
    expect(() => readScanRecords('a'.repeat(4 * 1024 * 1024 + 1), 'README.md')).toThrow('4 MiB');
  });

  it('gives named tools or a README, or else a clear error, whatever it holds', () => {
    const json = jsonWith(['tools', 'readme', 'result', 'name', 'instructions']).map((each) =>
      JSON.stringify(each),
    );
    fc.assert(
      fc.property(fc.oneof(json, damaged(records.map((all) => JSON.stringify(all)))), (source) => {
        for (const { tools, readme } of unlessRefused(InputError, () => read(source)) ?? []) {
          expect(tools ?? readme).not.toBeNull();
          for (const { name } of tools ?? []) expect(typeof name).toBe('string');
        }
      }),
      { numRuns: 400 },
    );
  });
});
