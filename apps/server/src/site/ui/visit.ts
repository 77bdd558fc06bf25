import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Operator } from '#kernel';
import type { Language, Text } from '#verification/core';

/** Picks the visitor's language: `t('Search', 'Buscar')`, or `t(text)` for a recorded `Text`. */
export interface Translate {
  (en: string, es: string): string;
  (wording: Text): string;
}

/** What every component may know about the request that it answers. */
export interface Visit {
  language: Language;
  t: Translate;
  operator: Operator;
  /** Null if the page answers a POST, so that no link can lead back to it. */
  url: URL | null;
  stylesheet: string;
}

export const VisitContext = createContext<Visit | null>(null);

export function useVisit(): Visit {
  const visit = useContext(VisitContext);
  if (!visit) throw new Error('Render pages with Pages.send');
  return visit;
}

export function useT(): Translate {
  return useVisit().t;
}

export function translator(language: Language): Translate {
  return (first: string | Text, es: string = '') =>
    (typeof first === 'string' ? { en: first, es } : first)[language];
}
