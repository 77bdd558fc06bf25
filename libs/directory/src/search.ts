import { InputError } from '#kernel';
import type { Database } from '#kernel/sqlite';
import { FIRST_UNVERIFIED_PLACE, IDS } from './place.js';
import { categoryTerm, nameTerm, termsOf } from './search-index.js';

export interface SearchQuery {
  q?: string;
  verified?: boolean;
  category?: string;
  /** 20 unless given. */
  limit?: number;
  cursor?: string;
}

interface Hit {
  id: number;
  tier: number;
  place: number;
}

const DEFAULT_LIMIT = 20;
const MAX_TERMS = 12;

/** The ids of one page of listings. Matches in the name come first, then in the description and tools, then by prefix. */
export function searchListings(
  db: Database,
  query: SearchQuery,
): { ids: number[]; nextCursor: string | null } {
  const limit = query.limit ?? DEFAULT_LIMIT;
  const from = query.cursor ? parseCursor(query.cursor) : { tier: 0, place: -1 };
  const lowest = query.verified === false ? FIRST_UNVERIFIED_PLACE - 1 : -1;
  const highest = query.verified === true ? FIRST_UNVERIFIED_PLACE : Number.MAX_SAFE_INTEGER;
  const hits: Hit[] = [];
  tiersOf(query).forEach((match, tier) => {
    if (tier < from.tier || hits.length > limit) return;
    const range = [Math.max(lowest, tier === from.tier ? from.place : -1), highest];
    const rows = selectPlaces(db, match, range, query.category, limit + 1 - hits.length);
    hits.push(...rows.map(({ place }) => ({ id: place % IDS, tier, place })));
  });
  const last = hits.length > limit ? hits[limit - 1] : undefined;
  return {
    ids: hits.slice(0, limit).map(({ id }) => id),
    nextCursor: last ? `${last.tier}-${last.place}` : null,
  };
}

/** Full-text queries, best first; null stands for every listing. Terms are quoted, so a visitor's text is never syntax. */
function tiersOf({ q = '', category }: SearchQuery): (string | null)[] {
  if (q.trim() === '') return [null];
  const terms = termsOf(q.replace(/^\s*io\.github\./i, '')).slice(0, MAX_TERMS);
  if (terms.length === 0) return [];
  const allOf = (spell: (term: string) => string): string => `(${terms.map(spell).join(' AND ')})`;
  const inName = allOf((term) => `"${nameTerm(term)}"`);
  const whole = allOf((term) => `"${term}"`);
  const byPrefix = allOf((term) => `"${term}"*`);
  const within = category === undefined ? '' : ` AND "${categoryTerm(category)}"`;
  return [
    `${inName}${within}`,
    `(${whole}${within}) NOT ${inName}`,
    `(${byPrefix}${within}) NOT (${whole}${within}) NOT (${inName}${within})`,
  ];
}

function selectPlaces(
  db: Database,
  match: string | null,
  range: number[],
  category: string | undefined,
  limit: number,
): { place: number }[] {
  if (match === null) {
    const filter = category === undefined ? [] : [category];
    const sql = `SELECT place FROM listings WHERE place > ? AND place < ? ${category === undefined ? '' : 'AND category = ?'} ORDER BY place LIMIT ?`;
    return db.all(sql, ...range, ...filter, limit);
  }
  const sql = `SELECT rowid AS place FROM search WHERE search MATCH ?
    AND rowid > CAST(? AS INTEGER) AND rowid < CAST(? AS INTEGER) ORDER BY rowid LIMIT ?`;
  return db.all(sql, match, ...range, limit);
}

function parseCursor(cursor: string): Omit<Hit, 'id'> {
  const [, tier, place] = /^(\d)-(\d{1,15})$/.exec(cursor) ?? [];
  if (place === undefined) throw new InputError('cursor: pass the nextCursor of an earlier page, unchanged');
  return { tier: Number(tier), place: Number(place) };
}
