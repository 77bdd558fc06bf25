import type { Language } from '#verification/core';

export const LANGUAGE_COOKIE = 'sello_lang';

export interface LanguageHints {
  query: unknown;
  cookie: unknown;
  acceptLanguage: string | undefined;
}

/** The link that was followed wins, then an earlier choice, then the browser's preference. */
export function chooseLanguage({ query, cookie, acceptLanguage = '' }: LanguageHints): Language {
  return [query, cookie, ...byPreference(acceptLanguage)].find(isLanguage) ?? 'en';
}

export function isLanguage(value: unknown): value is Language {
  return value === 'en' || value === 'es';
}

function byPreference(header: string): string[] {
  return header
    .toLowerCase()
    .split(',')
    .map((range) => ({
      language: /^\s*([a-z]+)/.exec(range)?.[1] ?? '',
      quality: Number(/;\s*q=([\d.]+)/.exec(range)?.[1] ?? 1),
    }))
    .filter(({ quality }) => quality > 0)
    .sort((a, b) => b.quality - a.quality)
    .map(({ language }) => language);
}
