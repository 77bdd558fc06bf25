import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { TrustedRoot } from '@sigstore/protobuf-specs';
import { toTrustMaterial } from '@sigstore/verify';
import { z } from 'zod';
import { InputError, messageOf, parseInput } from '#kernel';

export type TrustRoot = Record<string, unknown>;

const TUF_MIRROR = 'https://tuf-repo-cdn.sigstore.dev';
const TARGET = 'trusted_root.json';

const trustRootSchema = z.looseObject({
  certificateAuthorities: z.array(z.unknown()).min(1),
  tlogs: z.array(z.unknown()).min(1),
});
const seedsSchema = z.object({ [TUF_MIRROR]: z.object({ targets: z.object({ [TARGET]: z.base64() }) }) });

/** Throws unless the verifier can load it: with a broken root, every honest attestation would fail. */
export function parseTrustRoot(json: string): TrustRoot {
  const root = parseInput(trustRootSchema, JSON.parse(json), 'not a Sigstore trust root');
  toTrustMaterial(TrustedRoot.fromJSON(root));
  return root;
}

export function configuredTrustRoot(file: string): TrustRoot {
  try {
    return parseTrustRoot(readFileSync(file, 'utf8'));
  } catch (error) {
    throw new InputError(`SELLO_SIGSTORE_ROOT: ${messageOf(error)}`, { cause: error });
  }
}

/** The copy that ships inside `@sigstore/tuf`. */
export function seedTrustRoot(): TrustRoot {
  const seeds = seedsSchema.parse(createRequire(import.meta.url)('@sigstore/tuf/seeds.json'));
  return parseTrustRoot(Buffer.from(seeds[TUF_MIRROR].targets[TARGET], 'base64').toString('utf8'));
}

/** Brings Sigstore's current root over TUF, which checks it against the keys that it already trusts. */
export async function fetchOverTuf(cachePath: string): Promise<string> {
  const { initTUF } = await import('@sigstore/tuf');
  const client = await initTUF({ cachePath, mirrorURL: TUF_MIRROR, retry: 0, timeout: 4000 });
  return client.getTarget(TARGET);
}
