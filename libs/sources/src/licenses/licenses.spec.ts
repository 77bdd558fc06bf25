import { describe, expect, it } from '@jest/globals';
import { OSI_LICENSES, OSI_LICENSES_SUBJECT } from '#verification/core';
import { listingWith } from '../../../../tests/support/evidence-table.js';
import { gather } from '../../../../tests/support/scripted-upstream.js';
import { licensesSources } from './index.js';
import { spdxExpression } from './spdx-expression.js';

describe('licences', () => {
  it('lists what OSI approved, as one object for every run', async () => {
    const sources = licensesSources();
    const runs = [await gather(sources, listingWith()), await gather(sources, listingWith())];
    const [first, second] = runs.map((evidence) => evidence.get(OSI_LICENSES, OSI_LICENSES_SUBJECT));
    expect(first.data.approved).toEqual(expect.arrayContaining(['MIT', 'GPL-3.0', 'Unlicense']));
    expect(first.data.approved.filter((id) => ['CC0-1.0', 'BUSL-1.1', 'SSPL-1.0'].includes(id))).toEqual([]);
    expect(second).toBe(first);
  });

  it.each(['mit', 'UNLICENSED', 'SEE LICENSE IN LICENSE', `${'('.repeat(9000)}MIT`])(
    'takes only a proper SPDX expression (%#)',
    (written) => expect(spdxExpression(written)).toBeNull(),
  );
});
