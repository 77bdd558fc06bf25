import { z } from 'zod';
import { ConflictError, digestOf, type EventOf, type StreamType } from '#kernel';
import { defaultPolicy, type Policy, policySchema } from './policy.js';

export const policyEvents = {
  PolicyAdopted: {
    description: 'Later runs are judged by this policy. Earlier runs keep theirs.',
    schema: z.object({ policy: policySchema }),
  },
};

export const POLICY_STREAM_ID = 'adopted';

/** The state is the adopted policy, or null while the shipped one applies. */
export const policyStream: StreamType<Policy | null, typeof policyEvents> = {
  category: 'policy',
  events: policyEvents,
  initial: null,
  evolve: (_, event) => event.data.policy,
};

export function decideAdoption(adopted: Policy | null, policy: Policy): EventOf<typeof policyEvents>[] {
  const current = adopted ?? defaultPolicy();
  if (digestOf(current) === digestOf(policy)) return [];
  // Reports name a policy by its version alone, so no number may stand for two.
  if (policy.version <= current.version) {
    throw new ConflictError(
      `version: the policy in force is version ${current.version}; a new one needs a higher number`,
    );
  }
  return [{ type: 'PolicyAdopted', data: { policy } }];
}
