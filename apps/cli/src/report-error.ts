import { ConflictError, InputError, messageOf, UnavailableError, WrongRevisionError } from '#kernel';
import { ListingChangedError } from '#verification/core';
import { EXIT, type ExitCode } from './exit-codes.js';
import { say } from './terminal/output.js';

/** Says why a command failed, and gives its exit code. An unforeseen fault is never taken for a negative answer. */
export function reportError(error: unknown): ExitCode {
  const lostRace = error instanceof WrongRevisionError || error instanceof ListingChangedError;
  const isRefusal = error instanceof InputError || (error instanceof ConflictError && !lostRace);
  const isForeseen = isRefusal || lostRace || error instanceof UnavailableError;
  say(`sello: ${!isForeseen && error instanceof Error ? (error.stack ?? error.message) : messageOf(error)}`);
  return isRefusal ? EXIT.badInput : EXIT.couldNotTell;
}
