/** Null unless `encoded` is the one padded spelling of its bytes: Node alone would accept many. */
export function fromBase64(encoded: string): Buffer | null {
  const bytes = Buffer.from(encoded, 'base64');
  return bytes.toString('base64') === encoded ? bytes : null;
}

export function toBase64(bytes: Buffer): string {
  return bytes.toString('base64');
}
