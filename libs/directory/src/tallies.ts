import type { Database } from '#kernel/sqlite';
import type { TallyKind } from './tables.js';

/** Changes to the totals, gathered over a page of events and written once. */
export class Tallies {
  private readonly changes = new Map<TallyKind, Map<string, number>>();

  add(kind: TallyKind, key: string | null, change: number): void {
    if (key === null) return;
    const byKey = this.changes.get(kind) ?? new Map<string, number>();
    this.changes.set(kind, byKey.set(key, (byKey.get(key) ?? 0) + change));
  }

  /** Writes one kind, and gives the totals that changed, before and after. */
  write(db: Database, kind: TallyKind): { key: string; before: number; after: number }[] {
    const changed = [...(this.changes.get(kind) ?? [])].filter(([, change]) => change !== 0);
    return changed.map(([key, change]) => {
      const sql =
        'INSERT INTO tallies VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count RETURNING count';
      const after = db.get<{ count: number }>(sql, kind, key, change)?.count ?? 0;
      if (after === 0) db.run('DELETE FROM tallies WHERE kind = ? AND key = ?', kind, key);
      return { key, before: after - change, after };
    });
  }
}

export function readTallies(db: Database, kind: TallyKind): Record<string, number> {
  const rows = db.all<{ key: string; count: number }>('SELECT key, count FROM tallies WHERE kind = ?', kind);
  return Object.fromEntries(rows.map(({ key, count }) => [key, count]));
}

export function readTally(db: Database, kind: TallyKind, key: string): number {
  return (
    db.get<{ count: number }>('SELECT count FROM tallies WHERE kind = ? AND key = ?', kind, key)?.count ?? 0
  );
}
