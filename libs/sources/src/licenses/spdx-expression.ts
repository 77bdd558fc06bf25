import parse from 'spdx-expression-parse';

/** Free-text licence fields often hold a whole licence, and the parser recurses. */
const MAX_LENGTH = 500;

/** The text, if it is an SPDX expression as it stands. Nothing is corrected: `UNLICENSED` is not `Unlicense`. */
export function spdxExpression(written: string | null): string | null {
  if (written === null || written.length > MAX_LENGTH) return null;
  try {
    parse(written);
    return written;
  } catch {
    return null;
  }
}
