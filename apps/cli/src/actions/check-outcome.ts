import type { CheckOutcome } from '#verification';
import { EXIT, type ExitCode } from '../exit-codes.js';

export type Format = 'text' | 'json' | 'sarif';

export function exitCodeOf({ run, mark }: CheckOutcome): ExitCode {
  if (run.verdict.status === 'not-verified' || isWithheld(mark)) return EXIT.negative;
  return run.verdict.status === 'verified' ? EXIT.ok : EXIT.couldNotTell;
}

export function withheldNotice({ mark }: CheckOutcome): string[] {
  return isWithheld(mark)
    ? [`The listing is ${mark}, so it shows no Verified mark whatever its checks say.`]
    : [];
}

function isWithheld(mark: CheckOutcome['mark']): boolean {
  return mark === 'suspended' || mark === 'removed';
}
