import { type Step, withRescore } from './decision.js';
import type { RulingDetails } from './events.js';
import { registrationOf, runRequested } from './request-run.js';
import { markOf } from './standing.js';

/** What staff decided about a listing. */
export type Measure =
  | { type: 'correct'; findingIds: string[]; expiresAt: string | null }
  | { type: 'lift'; correctionId: string }
  | { type: 'recheck' | 'suspend' | 'remove' | 'reinstate' };

/** Carries a ruling into the listing's stream, once. It is recorded even if it changes nothing, so it cannot act later. */
export function applyRuling(ruling: RulingDetails, measure: Measure): Step {
  return (state, now) => {
    registrationOf(state);
    if (state.rulingIds.includes(ruling.rulingId)) return [];
    switch (measure.type) {
      case 'correct': {
        const data = { ...ruling, findingIds: measure.findingIds, expiresAt: measure.expiresAt };
        return withRescore(() => [{ type: 'CorrectionMade', data }])(state, now);
      }
      case 'lift': {
        const data = { ...ruling, correctionId: measure.correctionId };
        return withRescore(() => [{ type: 'CorrectionLifted', data }])(state, now);
      }
      case 'recheck':
        if (markOf(state.standing) === 'removed') return [];
        return [
          runRequested(state, state.standing.request?.runId ?? ruling.rulingId, 'ruling', ruling.rulingId),
        ];
      case 'suspend':
        return [{ type: 'ListingSuspended', data: ruling }];
      case 'remove':
        return [{ type: 'ListingRemoved', data: ruling }];
      case 'reinstate':
        return [{ type: 'ListingReinstated', data: ruling }];
    }
  };
}
