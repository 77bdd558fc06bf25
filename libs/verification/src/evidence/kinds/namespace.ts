import { z } from 'zod';
import { evidenceKind } from '../evidence.js';

/** Which of the registry's domain proofs can be seen today. Subject: the domain. */
export const NAMESPACE_PROOF = evidenceKind(
  'namespace-proof',
  z.object({ dns: z.boolean(), file: z.boolean() }),
);
