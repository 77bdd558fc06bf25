import { InputError } from '#kernel';

/** How one installation's streams are named on the server. All but `turns`, `parked` and `group` are prefixes. */
export interface Names {
  log: string;
  vault: string;
  bookmark: string;
  backlog: string;
  turns: string;
  parked: string;
  group: string;
}

/** Without a dot, no namespace's streams can pass for another's. */
const NAMESPACE = /^[A-Za-z0-9][\w-]{0,63}$/;

export function namesIn(namespace: string): Names {
  if (!NAMESPACE.test(namespace)) {
    throw new InputError(
      'SELLO_EVENTSTORE_NAMESPACE: expected 1 to 64 letters, digits, - or _, starting with a letter or digit',
    );
  }
  return {
    log: `${namespace}.log.`,
    vault: `${namespace}.vault-`,
    bookmark: `${namespace}.bookmark-`,
    backlog: `${namespace}.queue-`,
    turns: `${namespace}.turns`,
    parked: `${namespace}.parked`,
    group: `${namespace}.workers`,
  };
}
