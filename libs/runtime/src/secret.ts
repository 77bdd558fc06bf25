import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UnavailableError } from '#kernel';

/** The embedded log's secret, made on first use. Processes that start together end up with the same one. */
export function secretIn(dataDir: string): string {
  const file = join(dataDir, 'secret');
  if (!existsSync(file)) {
    const draft = `${file}.${randomUUID()}`;
    try {
      writeFileSync(draft, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600, flush: true });
      // A link appears whole or not at all, and never replaces a file.
      linkSync(draft, file);
    } catch (cause) {
      if (!existsSync(file))
        throw new UnavailableError(`Cannot write ${file}: ${messageOf(cause)}`, { cause });
    } finally {
      rmSync(draft, { force: true });
    }
  }
  return readFileSync(file, 'utf8').trim();
}
