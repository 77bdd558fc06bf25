import { digestOf } from '#kernel';
import type { Registration } from '../listing/registration.js';
import type { Step } from './decision.js';

/** Nothing from outside the registry overwrites what came from it, and a visitor overwrites nothing. */
export function mayReplace(current: Registration | null, next: Registration): boolean {
  if (!current || next.origin === 'registry') return true;
  return current.origin !== 'registry' && next.origin !== 'visitor';
}

export function register(next: Registration): Step {
  return ({ registration: current }) => {
    const data = { ...next, listingDigest: digestOf(next.listing) };
    if (!current) return [{ type: 'ListingRegistered', data }];
    return mayReplace(current, next) && contentOf(current) !== contentOf(next)
      ? [{ type: 'ListingRevised', data }]
      : [];
  };
}

/** Importing a file that was checked before is no revision. */
function contentOf(registration: Registration): string {
  return digestOf({ ...registration, origin: registration.origin === 'registry' });
}
