import type { PersonKey } from './people/person-key.js';

/** The private page of whoever opened a case. */
export function statusPath(key: PersonKey, caseId: string): string {
  return `/cases/${caseId}?token=${key.token('case', caseId)}`;
}

/** The private page of a claimant, which becomes the owner's once the claim is proved. */
export function ownerPath(key: PersonKey, claimId: string): string {
  return `/owner/${claimId}?token=${key.token('claim', claimId)}`;
}
