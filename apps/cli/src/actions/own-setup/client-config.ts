import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import { InputError } from '#kernel';
import { registryNameSchema } from '#verification/core';
import { describeFault, type Place } from '../../json-fault.js';
import type { JsonFile } from '../json-file.js';

export interface ConfigEntry {
  name: string;
  value: unknown;
  place: Place;
}

const MAX_ENTRIES = 500;

/** Where clients keep their servers. Editors' settings nest them, or join the keys with a dot. */
const SECTIONS = [['mcpServers'], ['servers'], ['mcp', 'servers'], ['mcp', 'mcpServers'], ['mcp.servers']];

/** The entries of a client's configuration, or null if the file is none. */
export function readClientConfig(file: JsonFile): ConfigEntry[] | null {
  const { root, errors } = file;
  if (!root || registryNameSchema.safeParse(findNodeAtLocation(root, ['name'])?.value).success) return null;
  const sections = sectionsOf(root);
  if (sections.length === 0) return null;

  const [fault] = errors;
  if (fault) throw new InputError(`${file.name} is not valid JSON: ${describeFault(file.source, fault)}`);
  const members = sections.flatMap(({ children = [] }) => children);
  if (members.length > MAX_ENTRIES)
    throw new InputError(`${file.name} has ${members.length} servers; the limit is ${MAX_ENTRIES}`);
  return members.flatMap(({ children: [key, value] = [] }) =>
    key && value
      ? { name: String(key.value), value: getNodeValue(value) as unknown, place: file.placeOf(key) }
      : [],
  );
}

/** Every section, also one whose key is repeated, and those of each project: a server left out would pass unseen. */
function sectionsOf(root: Node): Node[] {
  const projects = membersOf(root, 'projects').flatMap((each) => membersOf(each));
  return [root, ...projects].flatMap((scope) =>
    SECTIONS.flatMap((path) =>
      path.reduce((nodes, key) => nodes.flatMap((node) => membersOf(node, key)), [scope]),
    ),
  );
}

/** The members that are objects: all of them, or those under one key. */
function membersOf(node: Node, key?: string): Node[] {
  if (node.type !== 'object') return [];
  return (node.children ?? []).flatMap(({ children: [name, value] = [] }) =>
    value?.type === 'object' && (key === undefined || name?.value === key) ? value : [],
  );
}
