/** The caller's input or settings are wrong. The message names the field and the cause. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

export class NotFoundError extends InputError {
  override readonly name = 'NotFoundError';
}

/** The request was well formed, but the current state refuses it. */
export class ConflictError extends Error {
  override readonly name: string = 'ConflictError';
}

/** Something that we depend on cannot answer now. Nothing was decided, and trying later is safe. */
export class UnavailableError extends Error {
  override readonly name: string = 'UnavailableError';
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}
