import { z } from 'zod';
import { type Judgement, namespaceOf, type Origin } from '#verification/core';

export const publisherSchema = z.object({
  /** Whether the MCP Registry vouched for the namespace. It shows who published, not that the product named endorses it. */
  verified: z.boolean(),
  namespace: z.string().nullable(),
  method: z.enum(['github', 'domain']).nullable(),
  account: z.string().nullable(),
  domain: z.string().nullable(),
  /** The registry does not say which proof it took, so this is what we could see at the last run. */
  proof: z.object({ dns: z.boolean(), file: z.boolean() }).nullable(),
});

export type Publisher = z.infer<typeof publisherSchema>;

export function publisherOf(name: string, origin: Origin, proof: Judgement['namespaceProof']): Publisher {
  const claimed = namespaceOf(name);
  const vouched = origin === 'registry' ? claimed : null;
  return {
    verified: vouched !== null,
    namespace: claimed && name.slice(0, name.indexOf('/')),
    method: vouched?.type ?? null,
    account: vouched?.type === 'github' ? vouched.account : null,
    domain: vouched?.type === 'domain' ? vouched.domain : null,
    proof: vouched?.type === 'domain' ? proof : null,
  };
}
