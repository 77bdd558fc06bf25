import type { Publisher } from '../publishing/publisher.js';
import { withChanges } from '../publishing/server-spec.js';
import type { Now } from '../time.js';
import type { Flaw } from './flaws.js';
import { generateServers } from './generate.js';
import { PROFILES, type Profile } from './profiles.js';
import { Random } from './random.js';
import { weeklyChangeOf, type ChangeKind } from './week.js';

export interface PopulateOptions extends Partial<Profile> {
  /** The figures that the other options start from; `registry` unless given. */
  profile?: keyof typeof PROFILES;
  seed?: number;
}

export interface Population {
  names: string[];
  /** The servers in which a flaw was planted. */
  flawed: { name: string; flaw: Flaw }[];
  /** Makes a week's changes, dated now: move the clock first. */
  advanceWeek(): Promise<{ name: string; kind: ChangeKind }[]>;
}

/** Publishes generated servers. Their attestations are left to be signed when first asked for. */
export async function populate(
  publisher: Publisher,
  now: Now,
  options: PopulateOptions,
): Promise<Population> {
  const { profile: base = 'registry', seed = 1, ...overrides } = options;
  const profile = { ...PROFILES[base], ...overrides };
  const servers = generateServers(profile, seed, now());
  for (const { spec } of servers) await publisher.publish(spec);

  const names = servers.map(({ spec }) => spec.name);
  const random = new Random(`weeks ${seed}`);
  return {
    names,
    flawed: servers.flatMap(({ spec, flaw }) => (flaw ? [{ name: spec.name, flaw }] : [])),
    async advanceWeek() {
      const changed = [];
      for (const name of names) {
        const spec = publisher.specOf(name);
        const change = weeklyChangeOf(spec, profile.weeklyChangeShare, random, now());
        if (!change) continue;
        await publisher.publish(withChanges(spec, change.changes));
        changed.push({ name, kind: change.kind });
      }
      return changed;
    },
  };
}
