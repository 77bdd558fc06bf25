import type { Text } from '#verification/core';
import { vocabulary } from './vocabulary.js';

export { categoryFromName } from './from-name.js';
export { topicFromTools } from './from-tools.js';

export function categories(): { id: string; title: Text }[] {
  return vocabulary().rules.categories.map(({ id, title }) => ({ id, title }));
}

/** A tool set that this many servers list identically is a gateway's or a template's, and gives no topic. */
export function templateSetSize(): number {
  return vocabulary().rules.toolRule.templateSetSize;
}
