import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';
import type { HeaderMap } from '../result.js';

export interface StoredReply {
  headers: HeaderMap;
  body: Buffer;
}

const MEBIBYTE = 1024 * 1024;
const MAX_BODY_BYTES = 4 * MEBIBYTE;
/** About what a key, its index entry and the headers take. */
const ROW_BYTES = 512;
const REOPEN_AFTER_MS = 30_000;
/** By message, because the driver gives no code to an error in the middle of a query. */
const DAMAGED = /malformed|file is not a database/;

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS replies (key TEXT NOT NULL UNIQUE, headers TEXT NOT NULL, body BLOB NOT NULL);`;

/**
 * The last reply with an ETag from each URL, so that asking again costs a 304. It is disposable, and may be
 * shared by processes: when it is locked, damaged or unwritable, a look-up is merely a miss.
 */
export class EtagCache {
  private table?: Promise<ReplyTable | null>;
  private reopenAt = Infinity;
  private closed = false;

  /** Without a file, it lives in memory. */
  constructor(
    private readonly file: string | undefined,
    private readonly maxBytes: number = (file === undefined ? 32 : 1024) * MEBIBYTE,
  ) {}

  async get(key: string): Promise<StoredReply | undefined> {
    // Nothing has been stored in memory yet, so there is no need to load the driver.
    if (this.file === undefined && this.table === undefined) return undefined;
    return this.use((table) => table.get(key));
  }

  async set(key: string, reply: StoredReply): Promise<void> {
    if (reply.body.length <= MAX_BODY_BYTES) await this.use((table) => table.set(key, reply, this.maxBytes));
  }

  async close(): Promise<void> {
    this.closed = true;
    (await this.table)?.close();
  }

  private async use<T>(action: (table: ReplyTable) => T): Promise<T | undefined> {
    if (this.closed) return undefined;
    if (this.table === undefined || Date.now() >= this.reopenAt) this.table = this.open();
    const table = await this.table;
    try {
      return table ? action(table) : undefined;
    } catch (error) {
      if (isDamage(error)) {
        table?.close();
        this.discard();
        this.table = undefined;
      }
      return undefined;
    }
  }

  private async open(mayDiscard = true): Promise<ReplyTable | null> {
    this.reopenAt = Infinity;
    let database: DatabaseSyncInstance | undefined;
    try {
      const { DatabaseSync } = await import('@photostructure/sqlite');
      if (this.file !== undefined) mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
      database = new DatabaseSync(this.file ?? ':memory:', { timeout: 25 });
      return new ReplyTable(database);
    } catch (error) {
      database?.close();
      if (mayDiscard && isDamage(error) && this.discard()) return this.open(false);
      this.reopenAt = Date.now() + REOPEN_AFTER_MS;
      return null;
    }
  }

  private discard(): boolean {
    if (this.file === undefined) return false;
    try {
      for (const suffix of ['', '-wal', '-shm']) rmSync(this.file + suffix, { force: true });
      return true;
    } catch {
      return false;
    }
  }
}

class ReplyTable {
  private readonly select: StatementSyncInstance;
  private readonly replace: StatementSyncInstance;
  private readonly measure: StatementSyncInstance;
  private readonly evict: StatementSyncInstance;
  private unmeasured = Infinity;

  constructor(private readonly database: DatabaseSyncInstance) {
    database.exec(SCHEMA);
    this.select = database.prepare('SELECT headers, body FROM replies WHERE key = ?');
    this.replace = database.prepare('REPLACE INTO replies (key, headers, body) VALUES (?, ?, ?)');
    this.measure = database.prepare(`
      SELECT (page_count - freelist_count) * page_size AS bytes
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size`);
    this.evict = database.prepare(
      'DELETE FROM replies WHERE rowid IN (SELECT rowid FROM replies ORDER BY rowid LIMIT 8)',
    );
  }

  /** Throws if the body has rotted, since gzip carries a checksum. */
  get(key: string): StoredReply | undefined {
    const row = this.select.get(key) as { headers: string; body: Uint8Array } | undefined;
    if (!row) return undefined;
    const body = gunzipSync(row.body, { maxOutputLength: MAX_BODY_BYTES });
    return { headers: JSON.parse(row.headers) as HeaderMap, body };
  }

  set(key: string, { headers, body }: StoredReply, maxBytes: number): void {
    const packed = gzipSync(body, { level: 1 });
    this.replace.run(key, JSON.stringify(headers), packed);
    // Measuring costs more than storing, so it waits until a hundredth of the room may have been taken.
    this.unmeasured += packed.length + ROW_BYTES;
    if (this.unmeasured < maxBytes / 100) return;
    this.unmeasured = 0;
    while ((this.measure.get() as { bytes: number }).bytes > maxBytes) {
      if (this.evict.run().changes === 0) break;
    }
  }

  close(): void {
    if (this.database.isOpen) this.database.close();
  }
}

function isDamage(error: unknown): boolean {
  return DAMAGED.test(String(error));
}
