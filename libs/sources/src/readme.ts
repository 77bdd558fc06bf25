import { type Answer, found, MAX_README_BYTES, text } from '#verification/core';
import { absent, unusable } from './inquiry.js';

export interface Readme {
  text: string;
}

export const NO_README = text('There is no README', 'No hay README');

const README_TOO_LARGE = text(
  'The README is too large for us to scan',
  'El README es demasiado grande para analizarlo',
);

export function readmeAnswer(content: string): Answer<Readme> {
  if (Buffer.byteLength(content) > MAX_README_BYTES) return unusable(README_TOO_LARGE);
  return content === '' ? absent(NO_README) : found({ text: content });
}

/** Windows shells write UTF-16, whose words a reader of UTF-8 would not see. */
export function decodeFile(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  return new TextDecoder(mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8').decode(bytes);
}
