import { InputError } from '#kernel';
import { ProofError } from './proof-error.js';
import {
  openNote,
  parseNote,
  parseVerifierKey,
  type Signer,
  signNote,
  type VerifierKey,
} from './signed-note.js';

/** No origin holds a space, so this can never pass for a checkpoint. */
const TITLE = 'sello key handover v1';

export interface Handover {
  from: VerifierKey;
  to: VerifierKey;
}

/** A note, signed by both keys, that one takes over from the other. */
export function signHandover(from: Signer, to: Signer): string {
  return signNote(`${TITLE}\n${from.encoded}\n${to.encoded}\n`, from, to);
}

export function openHandover(note: string): Handover {
  const [title, from = '', to = ''] = parseNote(note).text.split('\n');
  if (title !== TITLE) throw new ProofError('it is not a key handover');
  try {
    const handover = { from: parseVerifierKey(from), to: parseVerifierKey(to) };
    openNote(note, [handover.from]);
    openNote(note, [handover.to]);
    return handover;
  } catch (error) {
    throw error instanceof InputError ? new ProofError('it names a malformed key') : error;
  }
}

/** The key and those that took over from it. Never those before it: one may have been retired for leaking. */
export function withSuccessors(key: VerifierKey, handovers: readonly Handover[]): VerifierKey[] {
  const keys = new Map([[key.encoded, key]]);
  // A Map's iterator also visits what is added on the way.
  for (const known of keys.keys()) {
    for (const { from, to } of handovers) if (from.encoded === known) keys.set(to.encoded, to);
  }
  return [...keys.values()];
}

/** The key and those that it took over from. */
export function withPredecessors(key: VerifierKey, handovers: readonly Handover[]): VerifierKey[] {
  return withSuccessors(
    key,
    handovers.map(({ from, to }) => ({ from: to, to: from })),
  );
}
