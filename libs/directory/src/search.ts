import { InputError } from '#kernel';
import type { Database } from '#kernel/sqlite';
import type { Listing } from '#verification/core';
import { FIRST_UNVERIFIED_PLACE, IDS } from './place.js';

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
const TOOL_WORDS_LENGTH = 1000;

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
  tiersOf(query.q ?? '').forEach((match, tier) => {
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

/** Moves a listing's words from one place to another; null is out of the index. */
export function reindex(
  db: Database,
  from: number | null,
  to: number | null,
  listing: Listing,
  tools: string,
): void {
  if (from !== null) db.run('DELETE FROM search WHERE rowid = CAST(? AS INTEGER)', from);
  if (to === null) return;
  // Nearly every name starts with io.github, which would make "github" match them all.
  const name = `${listing.name.replace(/^io\.github\./, '')} ${listing.title ?? ''}`;
  const about = [listing.description, ...listing.packages.map(({ identifier }) => identifier), tools].join(
    ' ',
  );
  db.run(
    'INSERT INTO search (rowid, name, about) VALUES (CAST(? AS INTEGER), ?, ?)',
    to,
    withCamelParts(name),
    spaced(about),
  );
}

export function toolWords(names: readonly string[]): string {
  return [...new Set(termsOf(withCamelParts(names.join(' '))))].join(' ').slice(0, TOOL_WORDS_LENGTH);
}

/** Full-text queries, best first; null stands for every listing. Terms are quoted, so a visitor's text is never syntax. */
function tiersOf(q: string): (string | null)[] {
  if (q.trim() === '') return [null];
  const terms = termsOf(q.replace(/^\s*io\.github\./i, ''))
    .slice(0, MAX_TERMS)
    .map((term) => `"${term}"`);
  if (terms.length === 0) return [];
  const whole = `(${terms.join(' AND ')})`;
  const inName = `(name : ${whole})`;
  return [
    inName,
    `${whole} NOT ${inName}`,
    `(${terms.map((term) => `${term}*`).join(' AND ')}) NOT ${whole}`,
  ];
}

function selectPlaces(
  db: Database,
  match: string | null,
  range: number[],
  category: string | undefined,
  limit: number,
): { place: number }[] {
  const filter = category === undefined ? [] : [category];
  if (match === null) {
    const sql = `SELECT place FROM listings WHERE place > ? AND place < ? ${category === undefined ? '' : 'AND category = ?'} ORDER BY place LIMIT ?`;
    return db.all(sql, ...range, ...filter, limit);
  }
  const inCategory =
    category === undefined ? '' : `AND (SELECT category FROM listings WHERE id = search.rowid % ${IDS}) = ?`;
  const sql = `SELECT rowid AS place FROM search WHERE search MATCH ?
    AND rowid > CAST(? AS INTEGER) AND rowid < CAST(? AS INTEGER) ${inCategory} ORDER BY rowid LIMIT ?`;
  return db.all(sql, match, ...range, ...filter, limit);
}

function parseCursor(cursor: string): Omit<Hit, 'id'> {
  const [, tier, place] = /^(\d)-(\d{1,15})$/.exec(cursor) ?? [];
  if (place === undefined) throw new InputError('cursor: pass the nextCursor of an earlier page, unchanged');
  return { tier: Number(tier), place: Number(place) };
}

/** Cut where the index cuts: a term that it split in two would be a phrase, which it cannot look up. */
function termsOf(words: string): string[] {
  return spaced(words.normalize('NFC').toLowerCase()).match(/[\p{Lu}\p{Ll}\p{Lo}\p{Nd}]+/gu) ?? [];
}

function withCamelParts(words: string): string {
  const split = words.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return spaced(split === words ? words : `${words} ${split}`);
}

/** Chinese and Japanese put no spaces between words, so each character is a term. */
function spaced(words: string): string {
  return words.replace(/[\u3040-\u30ff\u3400-\u9fff]/g, ' $& ');
}
