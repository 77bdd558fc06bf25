import { describe, expect, it } from '@jest/globals';
import { found, OSI_LICENSES, OSI_LICENSES_SUBJECT, PACKAGE, REPOSITORY } from '#verification/core';
import {
  assess,
  EvidenceTable,
  listingWith,
  packageData,
  packageRef,
  repositoryData,
  unfound,
} from '../../../../tests/support/evidence-table.js';
import { license } from './index.js';

const KEY = 'github.com/acme/notes';
const OSI = found({ approved: ['Apache-2.0', 'GPL-2.0', 'MIT'] });

/** Each package is given as its SPDX expression, or as an answer. */
function judge(id, ...declared) {
  const evidence = new EvidenceTable()
    .set(OSI_LICENSES, OSI_LICENSES_SUBJECT, OSI)
    .set(REPOSITORY, KEY, found(repositoryData({ license: id })));
  const packages = declared.map((each, index) => {
    const ref = packageRef('npm', `p${index}`, '1.0.0');
    evidence.set(PACKAGE, ref, each?.status ? each : found(packageData(ref, { license: each })));
    return ref;
  });
  return assess(license, listingWith({ repository: { url: KEY, subfolder: null }, packages }), evidence)[0];
}

describe('the license check', () => {
  it('passes a licence that OSI approved, whatever the package says', () => {
    expect(judge('MIT', 'BUSL-1.1')).toMatchObject({ subject: `repository:${KEY}`, outcome: 'pass' });
  });

  it.each([
    [null, 'missing'],
    ['CC0-1.0', 'not-approved'],
  ])('fails %s, whatever the package says', (id, rule) => {
    expect(judge(id, 'MIT')).toMatchObject({ outcome: 'fail', findings: [{ rule }] });
  });

  it.each([
    [['MIT'], 'pass'],
    [['BUSL-1.1 OR MIT'], 'pass'],
    [['GPL-2.0+ WITH Classpath-exception-2.0'], 'pass'],
    [['MIT AND (Apache-2.0 OR SSPL-1.0)'], 'pass'],
    [['MIT AND BUSL-1.1'], 'fail'],
    [['LicenseRef-Ours'], 'fail'],
    [['MIT', 'Elastic-2.0'], 'fail'],
    [[null, 'MIT'], 'pass'],
  ])('judges an unidentified file by the packages’ %j: %s', (declared, outcome) => {
    expect(judge('NOASSERTION', ...declared).outcome).toBe(outcome);
  });

  it('skips an unidentified file with nothing to fall back on', () => {
    expect(judge('NOASSERTION').skipReason).toBe('no-data');
    expect(judge('NOASSERTION', null).skipReason).toBe('no-data');
    expect(judge('NOASSERTION', 'MIT', unfound('unavailable')).skipReason).toBe('source-unavailable');
  });

  it('does not apply to a hosted server with no repository', () => {
    expect(assess(license, listingWith(), new EvidenceTable())).toMatchObject([
      { skipReason: 'not-applicable' },
    ]);
  });
});
