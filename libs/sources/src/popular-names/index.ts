import { type Clock, SystemClock } from '#kernel';
import { type Observation, observe, POPULAR_NAMES, type Source } from '#verification/core';
import type { SourceHost } from '../host.js';
import { popularOwnersSource } from './owners.js';
import { PypiRanking } from './pypi-ranking.js';
import { npmNames } from './shipped-lists.js';

export { mcpNames, npmNames, shippedPypiNames } from './shipped-lists.js';

export function popularNamesSources(host: SourceHost, clock: Clock = new SystemClock()): Source[] {
  const ranking = new PypiRanking(host, clock);
  const names: Source = {
    id: 'popular-names',
    provides: [POPULAR_NAMES],
    needs: [],
    async gather({ listing }) {
      const registries = new Set(listing.packages.map(({ registryType }) => registryType));
      const observations: Observation[] = [];
      // npm's names are also the dictionary of real words for PyPI.
      if (registries.has('npm') || registries.has('pypi'))
        observations.push(observe(POPULAR_NAMES, 'npm', await npmNames(), null));
      if (registries.has('pypi'))
        observations.push(observe(POPULAR_NAMES, 'pypi', await ranking.names(), null));
      return observations;
    },
  };
  return [names, popularOwnersSource(host)];
}
