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
      const before = readTally(db, kind, key);
      const after = before + change;
      if (after === 0) db.run('DELETE FROM tallies WHERE kind = ? AND key = ?', kind, key);
      else db.run('INSERT OR REPLACE INTO tallies VALUES (?, ?, ?)', kind, key, after);
      return { key, before, after };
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
