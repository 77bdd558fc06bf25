import { InputError, messageOf, PluginRegistry } from '#kernel';
import type { Policy } from '../policy/policy.js';
import type { Check } from './check.js';

/** Every installed check, at every version. */
export class CheckRegistry extends PluginRegistry<Check> {
  constructor(checks: Iterable<Check>) {
    super('check', checks);
  }

  newest(id: string): Check {
    const check = this.find(id);
    if (!check)
      throw new InputError(
        `The policy names the check "${id}", which is not installed. Is it missing from SELLO_PLUGINS?`,
      );
    return check;
  }

  /** Refuses a policy under which every run would fail. */
  assertRunnable(policy: Policy): void {
    for (const { id, parameters } of policy.checks) {
      const check = this.newest(id);
      try {
        check.describe(parameters);
      } catch (cause) {
        throw new InputError(`${id}: ${messageOf(cause)}`, { cause });
      }
    }
  }
}
