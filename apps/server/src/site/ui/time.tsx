import type { VNode } from 'preact';
import type { Language } from '#verification/core';
import { useVisit } from './visit.js';

const DATES: Record<Language, Intl.DateTimeFormat> = {
  en: new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' }),
  es: new Intl.DateTimeFormat('es', { dateStyle: 'medium', timeZone: 'UTC' }),
};

/** A date in UTC, with the time of day if `exact`. */
export function Time({ at, exact }: { at: string; exact?: boolean }): VNode {
  const { language } = useVisit();
  const date = new Date(at);
  // Some dates are an upstream's, and may be anything.
  if (Number.isNaN(date.getTime())) return <span>—</span>;
  const iso = date.toISOString();
  const day = formatDate(iso, language);
  return <time dateTime={iso}>{exact ? `${day}, ${iso.slice(11, 16)} UTC` : day}</time>;
}

export function formatDate(at: string, language: Language): string {
  return DATES[language].format(new Date(at));
}
