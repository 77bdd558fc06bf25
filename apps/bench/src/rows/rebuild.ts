import { join } from 'node:path';
import { Directory, directoryProjection } from '#directory';
import { Database, ReadModels } from '#kernel/sqlite';
import { openRuntime } from '#runtime';
import { atLeast, inTurns, type Plan, type Row, secondsOf } from '../measure.js';
import { sweptDirectory } from '../swept.js';

const PAGE = 500;

export async function rebuild(plan: Plan): Promise<Row[]> {
  const { env, dataDir, names } = await sweptDirectory(plan);
  const runtime = await openRuntime({ env });
  const model = runtime.get(ReadModels).of(directoryProjection);
  const bare = new Database(join(dataDir, 'log.sqlite'));
  const events = readAndParse(bare);
  const figures = await inTurns(
    plan.rounds,
    async () => events / (await secondsOf(() => model.rebuild())),
    async () => events / (await secondsOf(() => readAndParse(bare))),
  );
  if (runtime.get(Directory).stats().servers !== names.length) throw new Error('The rebuild lost listings');
  bare.close();
  await runtime.close();
  return [
    atLeast(0.25, 'rebuilding the directory, against reading and parsing its events', 'events/s', figures),
  ];
}

function readAndParse(db: Database): number {
  for (let count = 0; ; count += PAGE) {
    const rows = db.all<{ envelope: string }>(
      'SELECT envelope FROM events WHERE position > ? ORDER BY position LIMIT ?',
      count,
      PAGE,
    );
    for (const { envelope } of rows) JSON.parse(envelope);
    if (rows.length < PAGE) return count + rows.length;
  }
}
