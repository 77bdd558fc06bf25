import { hash } from 'node:crypto';

/** Commit ids, file digests and ETags are hashes of what they stand for, so they are the same on every run. */
export function hexDigest(algorithm: 'sha1' | 'sha256' | 'sha512', content: string | Buffer): string {
  return hash(algorithm, content);
}
