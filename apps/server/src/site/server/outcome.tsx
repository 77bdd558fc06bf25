import type { VNode } from 'preact';
import type { Outcome } from '#verification/core';

export const OUTCOME_TONES: Record<Outcome, string> = {
  pass: 'tone-good',
  partial: 'tone-warn',
  fail: 'tone-bad',
  skipped: 'tone-plain',
};

const GLYPHS: Record<Outcome, string> = {
  pass: 'M7.5 12.4l3 3 6-6.6',
  partial: 'M7 13.2c3.5-5.5 6.5 3.1 10-2.4',
  fail: 'M8.5 8.5l7 7M15.5 8.5l-7 7',
  skipped: 'M8.5 12h7',
};

/** Decoration: the words stand beside it. */
export function OutcomeIcon({ outcome }: { outcome: Outcome }): VNode {
  return (
    <svg class={`outcome-icon ${OUTCOME_TONES[outcome]}`} viewBox="0 0 24 24" aria-hidden="true">
      <circle cx="12" cy="12" r="12" />
      <path d={GLYPHS[outcome]} />
    </svg>
  );
}
