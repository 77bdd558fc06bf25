import type { QueueDepth, WorkItem } from '#kernel';
import type { Database } from '#kernel/sqlite';

const MAX_FAILURES = 5;
/** A lease covers a worker that hangs, or whose process id was reused. A dead one is noticed sooner. */
const LEASE_MS = 30_000;

export function addItem(db: Database, { id, partition, payload }: WorkItem): void {
  const sql = "INSERT OR IGNORE INTO work (id, partition, payload, state) VALUES (?, ?, ?, 'queued')";
  if (db.run(sql, id, partition, JSON.stringify(payload ?? null)) > 0) promote(db, partition);
}

export function hasReadyItem(db: Database): boolean {
  return db.get("SELECT 1 FROM work WHERE state = 'ready' LIMIT 1") !== undefined;
}

export function hasWork(db: Database): boolean {
  return db.get("SELECT 1 FROM work WHERE state IN ('ready', 'held') LIMIT 1") !== undefined;
}

export function claimItems(db: Database, worker: string, count: number): WorkItem[] {
  const rows = db.all<{ id: string; partition: string; payload: string }>(
    `UPDATE work SET state = 'held', worker = ?, leased_at = ?
     WHERE turn IN (SELECT turn FROM work WHERE state = 'ready' ORDER BY turn LIMIT ?) RETURNING id, partition, payload`,
    worker,
    Date.now(),
    count,
  );
  return rows.map(({ id, partition, payload }) => ({
    id,
    partition,
    payload: JSON.parse(payload) as unknown,
  }));
}

export function finishItem(db: Database, item: WorkItem, worker: string): void {
  db.run('DELETE FROM work WHERE id = ? AND worker = ?', item.id, worker);
  promote(db, item.partition);
}

/** Sends the item to the back, so that it holds up no other, or parks it. */
export function failItem(db: Database, item: WorkItem, worker: string): void {
  db.run(
    `UPDATE work SET failures = failures + 1, state = iif(failures + 1 >= ?, 'parked', 'queued'), worker = NULL,
       turn = (SELECT max(turn) + 1 FROM work) WHERE id = ? AND worker = ?`,
    MAX_FAILURES,
    item.id,
    worker,
  );
  promote(db, item.partition);
}

/** Renews this worker's leases, and frees what dead workers held. */
export function keepLeases(db: Database, worker: string): void {
  const now = Date.now();
  const holders = db.all<{ worker: string; leasedAt: number }>(
    "SELECT worker, max(leased_at) AS leasedAt FROM work WHERE state = 'held' GROUP BY worker",
  );
  for (const holder of holders) {
    if (holder.worker === worker) {
      db.run("UPDATE work SET leased_at = ? WHERE state = 'held' AND worker = ?", now, worker);
    } else if (Math.abs(now - holder.leasedAt) > LEASE_MS || !isAlive(Number.parseInt(holder.worker))) {
      db.run(
        "UPDATE work SET state = 'ready', worker = NULL WHERE state = 'held' AND worker = ?",
        holder.worker,
      );
    }
  }
}

export function unparkItems(db: Database): void {
  const sql = "UPDATE work SET state = 'queued', failures = 0 WHERE state = 'parked' RETURNING partition";
  for (const { partition } of db.all<{ partition: string }>(sql)) promote(db, partition);
}

export function depthOf(db: Database): QueueDepth {
  const row = db.get<QueueDepth>(
    "SELECT count(*) FILTER (WHERE state != 'parked') AS waiting, count(*) FILTER (WHERE state = 'parked') AS parked FROM work",
  );
  return { waiting: row?.waiting ?? 0, parked: row?.parked ?? 0 };
}

/** Makes a partition's first item ready, unless one is ready or in hand. */
function promote(db: Database, partition: string): void {
  db.run(
    `UPDATE work SET state = 'ready'
     WHERE turn = (SELECT min(turn) FROM work INDEXED BY work_by_partition WHERE partition = ? AND state = 'queued')
       AND NOT EXISTS (SELECT 1 FROM work INDEXED BY work_by_partition WHERE partition = ? AND state IN ('ready', 'held'))`,
    partition,
    partition,
  );
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
