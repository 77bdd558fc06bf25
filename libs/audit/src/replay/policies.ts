import { digestOf, type Envelope, later, MINUTE, streamName, upcast } from '#kernel';
import { defaultPolicy, type Policy, POLICY_STREAM_ID, policyEvents, policyStream } from '#verification/core';

export const POLICY_STREAM = streamName(policyStream, POLICY_STREAM_ID);

/** Streams are written by different machines, whose clocks may differ by this much. */
export const CLOCK_SKEW = 10 * MINUTE;

export interface PolicyPeriod {
  policy: Policy;
  /** Null for the shipped policy. */
  adoptedAt: string | null;
}

/** The shipped policy and each adopted one, oldest first. */
export function policyPeriods(history: readonly Envelope[]): PolicyPeriod[] {
  const adopted = history.flatMap((event) => {
    // A malformed event adopts nothing, so no run can rest on it.
    const { data } = policyEvents.PolicyAdopted.schema.safeParse(upcast(policyEvents, event).data);
    return data ? [{ policy: data.policy, adoptedAt: event.time }] : [];
  });
  return [{ policy: defaultPolicy(), adoptedAt: null }, ...adopted];
}

/** Whether the policy was in force at any moment of a run. */
export function wasInForce(
  periods: readonly PolicyPeriod[],
  policy: Policy,
  { from, to }: { from: string; to: string },
): boolean {
  const digest = digestOf(policy);
  return periods.some((period, index) => {
    const endedAt = periods[index + 1]?.adoptedAt ?? null;
    const hadBegun = period.adoptedAt === null || period.adoptedAt <= later(to, CLOCK_SKEW);
    const hadEnded = endedAt !== null && later(endedAt, CLOCK_SKEW) < from;
    return hadBegun && !hadEnded && digestOf(period.policy) === digest;
  });
}
