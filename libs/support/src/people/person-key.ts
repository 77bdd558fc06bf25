import { decrypt, encrypt } from '#kernel';
import { deriveSecret, sameSecret } from '../secrets.js';

/** A private link opens a case or a claim; a proof is what an author publishes. */
type TokenKind = 'case' | 'claim' | 'proof';

/** The key to everything that one person wrote, and the source of their tokens. */
export class PersonKey {
  constructor(
    readonly personId: string,
    private readonly key: Uint8Array,
  ) {}

  seal(plain: string): string {
    return encrypt(this.key, Buffer.from(plain)).toString('base64');
  }

  open(sealed: string): string {
    return decrypt(this.key, Buffer.from(sealed, 'base64')).toString();
  }

  token(kind: TokenKind, id: string): string {
    return deriveSecret(this.key, `${kind}/${id}`);
  }

  accepts(kind: TokenKind, id: string, token: string): boolean {
    return sameSecret(token, this.token(kind, id));
  }
}
