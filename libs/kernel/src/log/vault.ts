export type VaultEntry =
  { status: 'present'; value: Uint8Array } | { status: 'missing' } | { status: 'destroyed' };

/**
 * What must be removable without breaking a proof: keys and evidence bodies. It lives in the log's
 * store, outside the history. Keys are `<kind>/<name>`, and values can exceed the append limit.
 */
export interface Vault {
  /** Stores a value durably. The first write wins, and a destroyed key is never filled again. */
  put(key: string, value: Uint8Array): Promise<void>;
  get(key: string): Promise<VaultEntry>;
  destroy(key: string): Promise<void>;
  /** Every key, present or destroyed, that starts with `prefix`, in no set order. */
  keys(prefix: string): AsyncIterable<string>;
}
