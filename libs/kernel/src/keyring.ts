import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { ConflictError, InputError } from './errors.js';
import type { Vault } from './log/vault.js';

/** The vault keys that hold encryption and signing keys start with this. */
export const KEY_PREFIX = 'key/';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Named 32-byte keys, kept in the vault under the operator's secret. Destroying one erases what it protected. */
export class Keyring {
  private readonly wrappingKey: Buffer;

  constructor(
    private readonly vault: Vault,
    secret: string,
  ) {
    this.wrappingKey = Buffer.from(hkdfSync('sha256', secret, '', 'sello keyring', 32));
  }

  /** The key of that name, made on first use. Every process gets the same one. */
  async obtain(name: string): Promise<Buffer> {
    const known = await this.find(name);
    if (known) return known;
    await this.vault.put(KEY_PREFIX + name, encrypt(this.wrappingKey, randomBytes(32)));
    const key = await this.find(name);
    if (!key) throw new ConflictError(`The key ${name} was destroyed`);
    return key;
  }

  /** Null if the key was never made, or was destroyed. */
  async find(name: string): Promise<Buffer | null> {
    const entry = await this.vault.get(KEY_PREFIX + name);
    if (entry.status !== 'present') return null;
    try {
      return decrypt(this.wrappingKey, entry.value);
    } catch (cause) {
      throw new InputError(
        'SELLO_SECRET: this is not the secret that the keys in this log were stored under',
        { cause },
      );
    }
  }

  /** Whether a key, as some vault stored it, was wrapped under this secret. */
  opens(wrapped: Uint8Array): boolean {
    try {
      decrypt(this.wrappingKey, wrapped);
      return true;
    } catch {
      return false;
    }
  }

  destroy(name: string): Promise<void> {
    return this.vault.destroy(KEY_PREFIX + name);
  }
}

/** AES-256-GCM: nonce, tag, then ciphertext. */
export function encrypt(key: Uint8Array, plain: Uint8Array): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce);
  const body = Buffer.concat([cipher.update(plain), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]);
}

export function decrypt(key: Uint8Array, box: Uint8Array): Buffer {
  const decipher = createDecipheriv('aes-256-gcm', key, box.subarray(0, NONCE_BYTES), {
    authTagLength: TAG_BYTES,
  });
  decipher.setAuthTag(box.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
  return Buffer.concat([decipher.update(box.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]);
}
