import { Directory } from '#directory';
import type { Runtime } from '#runtime';
import { CheckNow, type CheckOutcome, type Registration, reportOf } from '#verification';
import { EXIT, type ExitCode } from '../exit-codes.js';
import { parseJsonInput, MIB, nameOfInput, readInput } from '../input.js';
import { print, printJson, say } from '../terminal/output.js';
import { reportLines } from '../terminal/report.js';
import { OPERATOR, withRuntime } from '../with-runtime.js';
import { isFileTarget, registrationFromFile, resolveTarget } from './resolve-target.js';

export interface CheckOptions {
  json?: boolean;
  dryRun?: boolean;
}

const MAX_FILE_BYTES = 16 * MIB;

export async function check(target: string, options: CheckOptions): Promise<ExitCode> {
  const file = nameOfInput(target);
  const fromFile =
    isFileTarget(target) &&
    registrationFromFile(parseJsonInput(await readInput(target, MAX_FILE_BYTES), file), file);
  const outcome = await withRuntime(async (runtime) =>
    checkListing(runtime, fromFile || (await resolveTarget(runtime, target)), options.dryRun === true),
  );
  const report = reportOf(outcome);
  if (options.json) printJson({ ...report, mark: outcome.mark, dryRun: outcome.dryRun !== null });
  else print(...reportLines(report));
  for (const notice of noticesOf(outcome)) {
    if (options.json) say(notice);
    else print(`  • ${notice}`);
  }
  return exitCodeOf(outcome);
}

async function checkListing(
  runtime: Runtime,
  registration: Registration,
  dryRun: boolean,
): Promise<CheckOutcome> {
  // The log is public and permanent, and the query of a URL typed by hand is where API keys travel.
  const mayHoldSecret =
    registration.document === null && registration.listing.remotes.some(({ url }) => url.includes('?'));
  if (mayHoldSecret && !dryRun)
    say('The URL has a query, which may hold a secret, so the run is not recorded.');
  const outcome = await runtime.execute(
    new CheckNow(registration, { dryRun: dryRun || mayHoldSecret }, OPERATOR),
  );
  // A server on the same data shares this read model, and so shows the run at once.
  if (outcome.dryRun === null) await runtime.get(Directory).catchUp();
  return outcome;
}

function noticesOf({ dryRun, mark }: CheckOutcome): string[] {
  return [
    ...(isWithheld(mark)
      ? [`The listing is ${mark}, so it shows no Verified mark whatever its checks say.`]
      : []),
    ...(dryRun === 'requested' ? ['This was a dry run: nothing was recorded.'] : []),
    ...(dryRun === 'registry-listing'
      ? ['This was a dry run, because the name belongs to a registry listing: nothing was recorded.']
      : []),
  ];
}

function exitCodeOf({ run, mark }: CheckOutcome): ExitCode {
  if (run.verdict.status === 'not-verified' || isWithheld(mark)) return EXIT.negative;
  return run.verdict.status === 'verified' ? EXIT.ok : EXIT.couldNotTell;
}

function isWithheld(mark: CheckOutcome['mark']): boolean {
  return mark === 'suspended' || mark === 'removed';
}
