import type { Listing } from '#verification/core';
import { mentionsIn, vocabulary } from './vocabulary.js';

/** The category with the most points in the name and summary. Of equals, the first mentioned wins. */
export function categoryFromName({
  name,
  title,
  description,
}: Pick<Listing, 'name' | 'title' | 'description'>): string | null {
  const { points, nameFactor, minPoints, summaryLength } = vocabulary().rules.nameRule;
  const totals = new Map<string, number>();
  const add = (value: string, factor: number): void => {
    for (const { category, strength } of mentionsIn(value))
      totals.set(category, (totals.get(category) ?? 0) + points[strength] * factor);
  };
  add(`${ownPartOf(name)} ${title ?? ''}`, nameFactor);
  add(summaryOf(description, summaryLength), 1);

  const [best] = [...totals].sort(([, a], [, b]) => b - a);
  return best && best[1] >= minPoints ? best[0] : null;
}

/** The namespace says who published a server, not what it does: `io.github.…` is no developer tool. */
function ownPartOf(name: string): string {
  return name.slice(Math.max(name.lastIndexOf('/'), name.indexOf(':')) + 1);
}

/** Whole words only, and no links: `trip` is not to be cut out of `triple`. */
function summaryOf(description: string, length: number): string {
  const end = description.indexOf(' ', length);
  return (end === -1 ? description : description.slice(0, end)).replace(/https?:\/\/\S+/g, ' ');
}
