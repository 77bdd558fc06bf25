import { type Listing, packageKey, type PackageRef } from '../listing/listing.js';
import { parseRepository, type RepositoryRef } from '../listing/repository-ref.js';
import { dataOf, type EvidenceReader } from './evidence.js';
import { PACKAGE } from './kinds/package.js';

export interface NamedRepository {
  /** As written. */
  url: string;
  /** Null if `url` is no repository address. */
  ref: RepositoryRef | null;
  /** The package that named it, when the listing itself names none. */
  fromPackage: PackageRef | null;
}

/** The repository that a listing is judged on: its own, else its first package's. */
export function repositoryOf(listing: Listing, evidence: EvidenceReader): NamedRepository | null {
  if (listing.repository) {
    const { url, subfolder } = listing.repository;
    return { url, ref: parseRepository(url, subfolder), fromPackage: null };
  }
  const named = listing.packages.flatMap((ref) => packageRepository(ref, evidence) ?? []);
  return named.find(({ ref }) => ref !== null) ?? named[0] ?? null;
}

export function packageRepository(ref: PackageRef, evidence: EvidenceReader): NamedRepository | null {
  const repository = dataOf(evidence.get(PACKAGE, packageKey(ref)))?.repository;
  if (!repository) return null;
  return {
    url: repository.url,
    ref: parseRepository(repository.url, repository.subfolder),
    fromPackage: ref,
  };
}
