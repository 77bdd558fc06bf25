import { mentionsIn, vocabulary } from './vocabulary.js';

/** The topic that a server's tool names point to. `count` is all of its tools, even where `names` is cut short. */
export function topicFromTools({ count, names }: { count: number; names: readonly string[] }): string | null {
  const { minTools, minLead, minPercent } = vocabulary().rules.toolRule;
  const votes = new Map<string, number>();
  for (const name of new Set(names)) {
    for (const topic of topicsOf(name)) votes.set(topic, (votes.get(topic) ?? 0) + 1);
  }
  const [first, second] = [...votes].sort(([, a], [, b]) => b - a);
  if (!first) return null;
  const [topic, tools] = first;
  const wins =
    tools >= minTools && tools >= minLead * (second?.[1] ?? 0) && tools * 100 >= minPercent * count;
  return wins ? topic : null;
}

/** A weak word counts only in a name that has no clearer one: `hotel_map` is about travel alone. */
function topicsOf(name: string): Set<string> {
  const mentions = [...mentionsIn(name)].filter(({ topic }) => topic);
  const clear = mentions.filter(({ strength }) => strength === 'word');
  return new Set((clear.length > 0 ? clear : mentions).map(({ category }) => category));
}
