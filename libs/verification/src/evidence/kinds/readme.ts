import { z } from 'zod';
import { type RepositoryRef, repositoryKey } from '../../listing/repository-ref.js';
import { evidenceKind } from '../evidence.js';

/** A longer README is `unusable`. */
export const MAX_README_BYTES = 4 * 1024 * 1024;

const readmeSchema = z.object({ text: z.string() });

/** Subject: `packageKey`. */
export const PACKAGE_README = evidenceKind('package-readme', readmeSchema);

/** The subfolder's README, else the root's. Subject: `readmeKey`. */
export const REPOSITORY_README = evidenceKind('repository-readme', readmeSchema);

export function readmeKey(ref: RepositoryRef): string {
  return ref.subfolder === null ? repositoryKey(ref) : `${repositoryKey(ref)}#${ref.subfolder}`;
}
