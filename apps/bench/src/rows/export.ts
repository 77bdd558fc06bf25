// Peak memory of `sello export` and `sello verify` on a large log, beside the same on a small one.
// Run: node dist/apps/bench/src/export-memory.js [events]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { canonicalJson, digestOf, packagePath, Streams } from '#kernel';
import { openRuntime, type Runtime } from '#runtime';
import { startSandbox } from '#sandbox';
import {
  CheckNow,
  type CheckOutcome,
  completeRun,
  decision,
  EvidenceStore,
  type ListingEvent,
  listingStream,
  readServerJson,
  recordFromBody,
  register,
  type Registration,
} from '#verification';

const LIMIT_MB = 300;
const BASELINE_EVENTS = 1000;
/** Evidence bodies of its own for each listing, as earlier runs would have left. The verifier must index them all. */
const OWN_BODIES = 8;
const OPERATOR = { actor: 'operator' };

interface Usage {
  megabytes: number;
  seconds: number;
}

const wanted = Number(process.argv[2] ?? 1_000_000);
const small = await measure(BASELINE_EVENTS);
const large = await measure(wanted);
console.log(`${large.events} events, in a bundle of ${large.bundleMegabytes} MB`);
for (const command of ['export', 'verify'] as const) {
  const { megabytes, seconds } = large[command];
  const ratio = (megabytes / small[command].megabytes).toFixed(2);
  console.log(
    `${command}: ${megabytes} MB at its peak, ${ratio} times that of ${small.events} events; ${seconds} s`,
  );
  if (megabytes >= LIMIT_MB) process.exitCode = 1;
}

async function measure(
  size: number,
): Promise<{ events: number; bundleMegabytes: number; export: Usage; verify: Usage }> {
  const folder = mkdtempSync(join(tmpdir(), 'sello-bench-'));
  try {
    const events = await fillLog(folder, size);
    const bundle = join(folder, 'bundle.jsonl');
    const key = sello(folder, 'key').output.trim();
    return {
      events,
      export: sello(folder, 'export', '--format', 'bundle', '--out', bundle),
      verify: sello(folder, 'verify', bundle, '--key', key),
      bundleMegabytes: Math.round(statSync(bundle).size / 1e6),
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs the real command, which must succeed, and has it report its own peak resident memory. */
function sello(folder: string, ...args: string[]): Usage & { output: string } {
  const peakFile = join(folder, 'peak');
  const reporter = `import { writeFileSync } from 'node:fs';
    process.on('exit', () => writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS)));`;
  const preload = ['--import', `data:text/javascript,${encodeURIComponent(reporter)}`];
  const started = performance.now();
  const output = execFileSync(
    process.execPath,
    [...preload, packagePath('dist/apps/cli/src/main.js'), ...args],
    {
      cwd: folder,
      env: { SELLO_OFFLINE: '1', SELLO_DATA_DIR: folder },
      encoding: 'utf8',
    },
  );
  const megabytes = Math.round((Number(readFileSync(peakFile, 'utf8')) * 1024) / 1e6);
  return { output, megabytes, seconds: Math.round((performance.now() - started) / 1000) };
}

/** Checks one simulated server, then records its run under further names. Gives the number of events. */
async function fillLog(folder: string, size: number): Promise<number> {
  const sandbox = await startSandbox();
  const runtime = await openRuntime({ env: { ...sandbox.env, SELLO_DATA_DIR: folder } });
  try {
    const server = await sandbox.publish({ name: 'io.github.example/notes', package: { attestation: null } });
    const { registration } = readServerJson(server, 'registry');
    const outcome = await runtime.execute(new CheckNow(registration, { dryRun: false }, OPERATOR));
    let events = 0;
    while (events < size)
      events += await addListing(runtime, `${outcome.server}-${events}`, registration, outcome);
    return events;
  } finally {
    await runtime.close();
    await sandbox.close();
  }
}

async function addListing(
  runtime: Runtime,
  name: string,
  registration: Registration,
  { run, judgement }: CheckOutcome,
): Promise<number> {
  const listing = { ...registration.listing, name };
  const earlier: ListingEvent[] = [];
  for (let number = 0; number < OWN_BODIES; number++) {
    const answer = { status: 'found', data: { text: `Revision ${number}` } };
    const record = recordFromBody(canonicalJson({ kind: 'package-readme', subject: name, answer }));
    await runtime.get(EvidenceStore).put(record);
    earlier.push({ type: 'EvidenceRecorded', data: { digest: record.digest, kind: record.evidence.kind } });
  }
  const judged = { ...judgement, listingDigest: digestOf(listing) };
  const completed = completeRun({ ...run, startedAt: run.ranAt, judgement: judged, toolChanges: [] });
  const history = decision(register({ ...registration, listing }), () => earlier, completed);
  return (await runtime.get(Streams).decide(listingStream, name, OPERATOR, history)).events.length;
}
