/** Something that claims to be proved is not. The message names the first thing that is wrong. */
export class ProofError extends Error {
  override readonly name = 'ProofError';
}

/** Puts the place in front of a proof's failure. */
export function within<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof ProofError ? new ProofError(`${place}: ${error.message}`) : error;
  }
}
