import { z } from 'zod';
import type { PackageData } from '#verification/core';
import { lenient, lenientText, sortedSet } from '../lenient.js';
import { spdxExpression } from '../licenses/spdx-expression.js';

/** Old packages list people as `name <e-mail>`. */
const personSchema = z.union([
  z.object({ name: z.string() }).transform(({ name }) => name),
  z.string().transform((person) => person.split(/[<(]/, 1)[0] ?? ''),
]);

export const maintainersSchema = lenient(z.array(lenient(personSchema)));

const repositorySchema = z.union([
  z
    .string()
    .trim()
    .min(1)
    .transform((url) => ({ url, subfolder: null })),
  z
    .object({ url: z.string().trim().min(1), directory: lenientText })
    .transform(({ url, directory }) => ({ url, subfolder: directory })),
]);

const licenseSchema = z.union([z.string(), z.object({ type: z.string() }).transform(({ type }) => type)]);

/** One version's package.json as the registry serves it. The author writes nearly all of it. */
export const manifestSchema = z.object({
  description: lenientText,
  repository: lenient(
    z.union([repositorySchema, z.tuple([repositorySchema], z.unknown()).transform(([first]) => first)]),
  ),
  license: lenient(licenseSchema),
  readme: lenient(z.string()),
  maintainers: maintainersSchema,
  dist: lenient(z.object({ integrity: lenientText })),
});

export type Manifest = z.infer<typeof manifestSchema>;

export function describeRelease(
  release: Pick<PackageData, 'name' | 'version' | 'latestVersion'>,
  manifest: Manifest,
  maintainers: Manifest['maintainers'],
): PackageData {
  const digest = sha512Of(manifest.dist?.integrity ?? '');
  return {
    registryType: 'npm',
    ...release,
    description: manifest.description,
    repository: manifest.repository,
    license: spdxExpression(manifest.license),
    owners: ownersOf(maintainers ?? manifest.maintainers),
    artifacts: digest === null ? [] : [{ name: packageUrl(release), algorithm: 'sha512', digest }],
  };
}

/** How an attestation's subject names a version. */
export function packageUrl({ name, version }: Pick<PackageData, 'name' | 'version'>): string {
  return `pkg:npm/${name.replace(/^@/, '%40')}@${version}`;
}

function ownersOf(maintainers: Manifest['maintainers']): string[] {
  const names = (maintainers ?? []).map((name) => name?.trim() ?? '');
  return sortedSet(names.filter((name) => name !== '' && !name.includes('@')));
}

function sha512Of(integrity: string): string | null {
  const base64 = /(?:^|\s)sha512-([\w+/=-]+)/.exec(integrity)?.[1];
  return base64 === undefined ? null : Buffer.from(base64, 'base64').toString('hex');
}
