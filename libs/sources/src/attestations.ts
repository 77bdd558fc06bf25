import { type Answer, type Attestation, found, text } from '#verification/core';
import { absent } from './inquiry.js';

export interface Attestations {
  attestations: Attestation[];
}

/** Real replies are about 15 KB. */
export const MAX_ATTESTATIONS_BYTES = 1024 * 1024;

export const NO_ATTESTATION = text(
  'This version was published without an attestation',
  'Esta versión se publicó sin atestación',
);

export function attestationsAnswer(attestations: Attestation[]): Answer<Attestations> {
  return attestations.length > 0 ? found({ attestations }) : absent(NO_ATTESTATION);
}
