import { z } from 'zod';
import { evidenceKind } from '../evidence.js';

const packageSchema = z.object({
  registryType: z.string(),
  name: z.string(),
  /** The concrete version that the listing's entry resolves to. */
  version: z.string(),
  latestVersion: z.string(),
  description: z.string().nullable(),
  /** As the package's metadata spells it. */
  repository: z.object({ url: z.string(), subfolder: z.string().nullable() }).nullable(),
  /** An SPDX expression, if the author wrote one properly. */
  license: z.string().nullable(),
  /** Accounts and organisations on the registry, sorted. Never e-mail addresses. */
  owners: z.array(z.string()),
  /** The version's files: what an attestation must name. */
  artifacts: z.array(z.object({ name: z.string(), algorithm: z.string(), digest: z.string() })),
});

export type PackageData = z.infer<typeof packageSchema>;

/** Subject: `packageKey`. */
export const PACKAGE = evidenceKind('package', packageSchema);

/** Asked only when the listed version cannot be had: its package may still have another. Subject: `packageKey`. */
export const NEWEST_RELEASE = evidenceKind(
  'newest-release',
  packageSchema.pick({ registryType: true, name: true, version: true }),
);
