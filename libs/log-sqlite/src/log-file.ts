import { messageOf, UnavailableError } from '#kernel';
import { Database, isCorrupt } from '#kernel/sqlite';
import { prepareSchema } from './schema.js';

interface PendingWrite {
  work(db: Database): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The longest that a write waits for others to share its disk sync. */
const GATHER_MS = 25;
/** A turn of the event loop that is shorter than this had nothing to do. */
const IDLE_TURN_MS = 0.1;

/** The log's SQLite file. Writes made at about the same time share a transaction, and so one disk sync. */
export class LogFile {
  private readonly db: Database;
  private pending: PendingWrite[] = [];
  /** Once the file is known to be corrupt, nothing more is written to it. */
  private corruption: UnavailableError | undefined;

  constructor(private readonly path: string) {
    let db: Database | undefined;
    try {
      db = new Database(path);
      prepareSchema(db, path);
    } catch (error) {
      db?.close();
      throw error instanceof UnavailableError ? error : this.unavailable(error);
    }
    this.db = db;
  }

  read<T>(query: (db: Database) => T): Promise<T> {
    try {
      return Promise.resolve(query(this.db));
    } catch (error) {
      return Promise.reject(this.unavailable(error));
    }
  }

  /** Resolves once the write is on disk. `work` reports a refusal by its result: throwing fails the whole group. */
  write<T>(work: (db: Database) => T): Promise<T> {
    if (this.corruption) return Promise.reject(this.corruption);
    return new Promise<T>((resolve, reject) => {
      if (this.pending.push({ work, resolve, reject }) === 1) this.commitBy(performance.now() + GATHER_MS);
    });
  }

  close(): void {
    this.commit();
    this.db.close();
  }

  /** Commits as soon as the process has nothing else to do, so a lone writer never waits. */
  private commitBy(deadline: number): void {
    const turnStart = performance.now();
    setImmediate(() => {
      const now = performance.now();
      if (now - turnStart > IDLE_TURN_MS && now < deadline) this.commitBy(deadline);
      else this.commit();
    });
  }

  private commit(): void {
    const group = this.pending;
    this.pending = [];
    if (group.length === 0) return;
    try {
      const results = this.db.transaction(() => group.map((write) => write.work(this.db)));
      group.forEach((write, index) => write.resolve(results[index]));
    } catch (error) {
      for (const write of group) write.reject(this.unavailable(error));
    }
  }

  private unavailable(cause: unknown): UnavailableError {
    const damaged = isCorrupt(cause) || cause instanceof SyntaxError;
    const message = damaged
      ? `The log at ${this.path} is corrupt (${messageOf(cause)}). It was left as it is: move it aside and restore a backup`
      : `The log at ${this.path} cannot be used: ${messageOf(cause)}`;
    const error = new UnavailableError(message, { cause });
    if (damaged) this.corruption = error;
    return error;
  }
}
