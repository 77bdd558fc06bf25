import { type Range, rangesOf } from '../text/ranges.js';

export interface Encoded extends Range {
  decoded: string;
}

/** The look-behind starts a match only where a run starts, so a short run is read once. */
const ENCODED_RUN = /(?<![\w+/-])[\w+/-]{20,65536}(?:(?<=[\w+/-]{60})\r?\n[\w+/-]{4,76}){0,400}={0,2}/g;
const HEXADECIMAL = /^(?:[\da-f]{2})+$/i;
const UNREADABLE = /[^\P{Cc}\t\n\r]|\uFFFD/u;
const TAGS = 0xe0000;
const HIGH_SELECTORS = 0xe0100;
const LOW_SELECTORS = 0xfe00;

/** One level of base64 or hexadecimal, wherever it decodes to words. */
export function findEncoded(text: string): Encoded[] {
  return rangesOf(ENCODED_RUN, text).flatMap((range) => {
    const run = text.slice(range.start, range.end);
    const decoded = readable(Buffer.from(run, HEXADECIMAL.test(run) ? 'hex' : 'base64'));
    return decoded !== undefined && /[^!-~]/.test(decoded) ? [{ ...range, decoded }] : [];
  });
}

/** Reads tag characters as ASCII, variation selectors as bytes, and two alternating characters as bits. */
export function decodeInvisible(characters: string): string | undefined {
  const codes = Array.from(characters, (character) => character.codePointAt(0) ?? 0);
  const tags = codes.filter((code) => code >= TAGS + 0x20 && code < TAGS + 0x7f).map((code) => code - TAGS);
  return (
    readable(Buffer.from(tags)) ?? readable(Buffer.from(codes.flatMap(selectorByte))) ?? decodeBits(codes)
  );
}

function selectorByte(code: number): number[] {
  if (code >= HIGH_SELECTORS && code < HIGH_SELECTORS + 240) return [code - HIGH_SELECTORS + 16];
  return code >= LOW_SELECTORS && code < LOW_SELECTORS + 15 ? [code - LOW_SELECTORS] : [];
}

function decodeBits(codes: readonly number[]): string | undefined {
  const counts = new Map<number, number>();
  for (const code of codes) counts.set(code, (counts.get(code) ?? 0) + 1);
  // A third character, if there is one, only parts the bytes.
  const digits = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 2)
    .map(([code]) => code);
  const bits = codes.filter((code) => digits.includes(code));
  const readings = digits.map((one) => {
    const bytes =
      bits
        .map((code) => (code === one ? '1' : '0'))
        .join('')
        .match(/.{8}/g) ?? [];
    return readable(Buffer.from(bytes.map((byte) => parseInt(byte, 2))));
  });
  return readings.find((reading) => reading !== undefined);
}

function readable(bytes: Buffer): string | undefined {
  const text = bytes.toString('utf8');
  return text === '' || UNREADABLE.test(text) ? undefined : text;
}
