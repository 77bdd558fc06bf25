import type { InstructionRules } from './rules.js';
import { type Detection, scanText } from './scan-text.js';

export interface ToolDetection extends Detection {
  /** The field's path in the tool, such as `inputSchema.properties.note.description`. */
  field: string;
}

interface Field {
  value: unknown;
  key: string;
  parent: Field | null;
}

const MAX_PURPOSE_LENGTH = 240;
const MAX_KEY_LENGTH = 60;
const MAX_PATH_KEYS = 12;
/** Too short to give an order, as most keys and many values are. */
const PLAIN_WORD = /^[A-Za-z][a-z]{0,14}$/;
const TWO_PLAIN_WORDS = /^[$A-Za-z][a-z]{0,14}(?:[A-Z_-][a-z]{1,14})?$/;

/** Scans every string of a tool, keys too, at any depth. */
export function scanTool(
  tool: { name: string } & Record<string, unknown>,
  rules: InstructionRules,
): ToolDetection[] {
  // The title is left out: an order placed there would otherwise vouch for itself.
  const toolPurpose = purposeOf(tool.name, tool.description);
  const detections: ToolDetection[] = [];
  const scan = (text: string, form: 'tool' | 'name', field: Field): void => {
    if ((form === 'name' ? TWO_PLAIN_WORDS : PLAIN_WORD).test(text)) return;
    const purpose = `${toolPurpose}. ${field.parent?.key.slice(0, MAX_KEY_LENGTH) ?? ''}`;
    for (const detection of scanText({ text, form, purpose }, rules))
      detections.push({ ...detection, field: pathOf(field) });
  };
  // A list that grows as it is read, rather than recursion: a stranger chooses the depth.
  const fields = childrenOf({ value: tool, key: '', parent: null });
  for (const field of fields) {
    const { key, value, parent } = field;
    if (!Array.isArray(parent?.value)) scan(key, 'name', field);
    if (typeof value === 'string')
      scan(value, key === 'name' && parent?.value === tool ? 'name' : 'tool', field);
    for (const child of childrenOf(field)) fields.push(child);
  }
  return detections;
}

/** What something says that it is for: the first sentence of each of its names and descriptions. */
export function purposeOf(...texts: unknown[]): string {
  return texts
    .filter((text) => typeof text === 'string')
    .map(
      (text) =>
        text
          .trimStart()
          .slice(0, MAX_PURPOSE_LENGTH)
          .split(/[.!?]\s|。|\n\s*\n/)[0],
    )
    .join('. ');
}

/** In key order, as stored evidence has them, so that a replay reports what the run did. */
function childrenOf(parent: Field): Field[] {
  if (typeof parent.value !== 'object' || parent.value === null) return [];
  const children = Object.entries(parent.value).map(([key, value]: [string, unknown]) => ({
    key,
    value,
    parent,
  }));
  return Array.isArray(parent.value) ? children : children.sort((a, b) => (a.key < b.key ? -1 : 1));
}

function pathOf(field: Field): string {
  const keys: string[] = [];
  for (let step = field; step.parent && keys.length < MAX_PATH_KEYS; step = step.parent)
    keys.unshift(step.key.slice(0, MAX_KEY_LENGTH).toWellFormed());
  return keys.join('.');
}
