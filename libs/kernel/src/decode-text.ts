/** A text file as people save it: UTF-8, UTF-16 with or without a byte order mark, or Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0))
    return new TextDecoder('utf-16le').decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0))
    return new TextDecoder('utf-16be').decode(bytes);
  const utf8 = new TextDecoder().decode(bytes);
  // Damage to a few bytes of a UTF-8 file must not turn the rest of it into mojibake.
  const isLegacy =
    utf8.includes('\uFFFD') && !/[^\0-\x7f\uFFFD]/.test(utf8) && !Buffer.from(bytes).includes('\uFFFD');
  return isLegacy ? new TextDecoder('windows-1252').decode(bytes) : utf8;
}
