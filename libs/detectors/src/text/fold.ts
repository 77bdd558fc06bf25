import { decodeHTMLStrict } from 'entities/decode';
import { firstFrom } from './ranges.js';

/** A text with its disguises taken off. ASCII keeps its case, which tells where camelCase words part. */
export interface Folded {
  text: string;
  /** Where an offset of the folded text lies in the original. */
  origin(offset: number): number;
}

const DISGUISED = /[^\t\n\r -~]|&#?\w{2,10};|\\u[\da-f]{4}|\\x[\da-f]{2}|%[2-7][\da-f]/giu;
/** A far quicker test, which most short texts fail: anything but plain ASCII without `%`, `&` and `\`. */
const MAYBE_DISGUISED = /[^\t\n\r -$'-[\]-~]/;
const UNSEEN = /[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/u;
/** Decomposing these would part a syllable, or a kana from its voicing mark. */
const COMPOSED = /[\p{Script=Hangul}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]/u;

/** Russian is folded too, in the vocabulary as in the text, so it still matches itself. */
const LOOK_ALIKES = new Map(
  [
    'аa вb еe кk мm нh оo рp сc тt уy хx ѕs іi јj ԁd ԛq ԝw һh ӏl',
    'Ηh Νn Υy Μm Ζz αa βb εe ηn ιi κk νv οo ρp τt υu χx γy ωw ϲc օo ոn սu',
    'ᴀa ʙb ᴄc ᴅd ᴇe ꜰf ɢg ʜh ɪi ᴊj ᴋk ʟl ᴍm ɴn ᴏo ᴘp ʀr ꜱs ᴛt ᴜu ᴠv ᴡw ʏy ᴢz ɡg ɑa ıi ɩi øo łl đd',
    "ßss œoe ’' ‘' ʼ' ‐- ‑- ∕/ ⁄/ 、,",
  ]
    .flatMap((line) => line.split(' '))
    .map((pair) => [pair.charAt(0), pair.slice(1)]),
);

const foldedCharacters = new Map<string, string>();

/** Undoes compatibility forms, accents, look-alike letters, entities and escapes, and drops invisible characters. */
export function fold(original: string): Folded {
  if (!MAYBE_DISGUISED.test(original)) return { text: original, origin: (offset) => offset };
  const shifts: { start: number; by: number }[] = [];
  let by = 0;
  const text = original.replace(DISGUISED, (match: string, offset: number) => {
    const plain = match.length > 2 ? foldEscape(match) : foldCharacter(match);
    if (plain.length !== match.length) {
      by += match.length - plain.length;
      shifts.push({ start: offset + match.length - by, by });
    }
    return plain;
  });
  return { text, origin: (offset) => offset + (shifts[firstFrom(shifts, offset + 1) - 1]?.by ?? 0) };
}

function foldEscape(escape: string): string {
  const meant = escape.startsWith('&')
    ? decodeHTMLStrict(escape)
    : String.fromCharCode(parseInt(escape.replace(/^(%|\\.)/, ''), 16));
  return /^[\t\n\r -~]+$/.test(meant) ? meant : Array.from(meant, foldCharacter).join('');
}

function foldCharacter(character: string): string {
  let plain = foldedCharacters.get(character);
  if (plain === undefined) {
    plain = plainForm(character);
    if (foldedCharacters.size < 0x10000) foldedCharacters.set(character, plain);
  }
  return plain;
}

function plainForm(character: string): string {
  if (UNSEEN.test(character)) return '';
  if (COMPOSED.test(character)) return character.normalize('NFKC');
  const bare = LOOK_ALIKES.get(character) ?? character.normalize('NFKD').replace(/\p{M}/gu, '');
  // A few ligatures stand for whole phrases, and would let a text grow many times over.
  if (bare.length > 4) return character;
  return Array.from(bare.toLowerCase(), (letter) => LOOK_ALIKES.get(letter) ?? letter).join('');
}
