import { InputError, messageOf } from '#kernel';
import { EXIT, type ExitCode } from '../../exit-codes.js';

export type Health = 'ok' | 'skipped' | 'advice' | 'stuck' | 'unreachable' | 'bad-setting';

/** What `doctor` found of one part. */
export interface Diagnosis {
  part: string;
  status: Health;
  detail: string;
  fix: string | null;
}

/** Worst first. A bad setting comes before an outage, which it may have caused. */
const FAILURES: readonly [Health, ExitCode][] = [
  ['bad-setting', EXIT.badInput],
  ['unreachable', EXIT.couldNotTell],
  ['stuck', EXIT.negative],
];

export function healthy(part: string, detail: string): Diagnosis {
  return { part, status: 'ok', detail, fix: null };
}

/** For an error that names its own cause. `fix` is what to do about an outage. */
export function failed(part: string, error: unknown, fix: string): Diagnosis {
  const detail = messageOf(error);
  return error instanceof InputError
    ? { part, status: 'bad-setting', detail, fix: 'Correct the setting in the environment or in .env.' }
    : { part, status: 'unreachable', detail, fix };
}

export function isFailure({ status }: Diagnosis): boolean {
  return FAILURES.some(([failure]) => failure === status);
}

export function exitCodeOf(diagnoses: readonly Diagnosis[]): ExitCode {
  return FAILURES.find(([failure]) => diagnoses.some(({ status }) => status === failure))?.[1] ?? EXIT.ok;
}
