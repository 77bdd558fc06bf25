import { type Language, reveal } from '#verification/core';

export interface Entry {
  id: string;
  title: string;
  summary: string;
  updated: string;
  link: string;
  category: string;
}

export interface Feed {
  id: string;
  title: string;
  author: string;
  language: Language;
  links: { self: string; alternate: string; next: string | null };
  entries: Entry[];
}

const NEVER = '1970-01-01T00:00:00.000Z';

/** RFC 4287, paged as in RFC 5005. */
export function atomOf({ id, title, author, language, links, entries }: Feed): string {
  const updated = entries.reduce((newest, entry) => (entry.updated > newest ? entry.updated : newest), NEVER);
  return [
    '<?xml version="1.0" encoding="utf-8"?>',
    `<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="${language}">`,
    element('id', id),
    element('title', title),
    element('updated', updated),
    `<author>${element('name', author)}</author>`,
    ...Object.entries(links).flatMap(([relation, href]) => (href === null ? [] : link(relation, href))),
    ...entries.map(entryOf),
    '</feed>\n',
  ].join('\n');
}

function entryOf(entry: Entry): string {
  const fields = (['id', 'title', 'updated', 'summary'] as const).map((name) => element(name, entry[name]));
  return `<entry>${fields.join('')}${link('alternate', entry.link)}<category term="${escape(entry.category)}"/></entry>`;
}

function element(name: string, content: string): string {
  return `<${name}>${escape(content)}</${name}>`;
}

function link(relation: string, href: string): string {
  return `<link rel="${relation}" href="${escape(href)}"/>`;
}

/** XML forbids most control characters, lone surrogates, U+FFFE and U+FFFF even as references. */
function escape(value: string): string {
  return reveal(value.toWellFormed())
    .replace(/[\uFFFE\uFFFF]/g, '\uFFFD')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
