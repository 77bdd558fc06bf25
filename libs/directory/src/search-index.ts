import type { Database } from '#kernel/sqlite';
import type { Listing } from '#verification/core';

interface Indexed {
  listing: Listing;
  /** From `toolWords`. */
  tools: string;
  category: string | null;
}

// A filter by column, or by a listing's row, would visit every match. Terms of their own let the index skip.
const NAME_MARK = '\uE000';
const CATEGORY_MARK = '\uE001';
const MARKS = /[\uE000\uE001]/g;

const TOOL_WORDS_LENGTH = 1000;

/** Changes to the search index, gathered over a page of events and written once. */
export class IndexChanges {
  private readonly removed = new Set<number>();
  private readonly added = new Map<number, string>();

  remove(place: number): void {
    if (!this.added.delete(place)) this.removed.add(place);
  }

  add(place: number, indexed: Indexed): void {
    this.added.set(place, wordsOf(indexed));
  }

  /** In order of place, because the index starts a new segment whenever a row's id is lower than the last. */
  write(db: Database): void {
    for (const place of [...this.removed].sort((a, b) => a - b))
      db.run('DELETE FROM search WHERE rowid = CAST(? AS INTEGER)', place);
    for (const [place, words] of [...this.added].sort(([a], [b]) => a - b))
      db.run('INSERT INTO search (rowid, words) VALUES (CAST(? AS INTEGER), ?)', place, words);
  }
}

export function toolWords(names: readonly string[]): string {
  return [...new Set(termsOf(withCamelParts(names.join(' '))))].join(' ').slice(0, TOOL_WORDS_LENGTH);
}

/** Cut where the index cuts: a term that it split in two would be a phrase, which it cannot look up. */
export function termsOf(words: string): string[] {
  return spaced(words.normalize('NFC').toLowerCase()).match(/[\p{Lu}\p{Ll}\p{Lo}\p{Nd}]+/gu) ?? [];
}

export function nameTerm(term: string): string {
  return NAME_MARK + term;
}

/** In hexadecimal, with a last digit, so that the index neither cuts nor stems it. */
export function categoryTerm(category: string): string {
  return `${CATEGORY_MARK}${Buffer.from(category).toString('hex')}0`;
}

function wordsOf({ listing, tools, category }: Indexed): string {
  // Nearly every name starts with io.github, which would make "github" match them all.
  const name = termsOf(withCamelParts(`${listing.name.replace(/^io\.github\./, '')} ${listing.title ?? ''}`));
  const about = [listing.description, ...listing.packages.map(({ identifier }) => identifier), tools];
  const words = [
    ...name,
    ...name.map(nameTerm),
    spaced(about.join(' ').replace(MARKS, ' ')),
    category === null ? '' : categoryTerm(category),
  ];
  return words.join(' ');
}

function withCamelParts(words: string): string {
  const split = words.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return split === words ? words : `${words} ${split}`;
}

/** Chinese and Japanese put no spaces between words, so each character is a term. */
function spaced(words: string): string {
  return words.replace(/[\u3040-\u30ff\u3400-\u9fff]/g, ' $& ');
}
