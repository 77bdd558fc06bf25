import { type DependenciesData, type Release, releaseKey } from '#verification/core';

export type DependencyNode = DependenciesData['nodes'][number];

/** A shortest chain from the package down to a release, both included. Empty if the graph has none. */
export function dependencyPath(nodes: DependencyNode[], release: Release): DependencyNode[] {
  const parents = new Map<number, number | undefined>([[0, undefined]]);
  // A map's iterator also visits what is added meanwhile, which makes it the search's queue.
  for (const index of parents.keys()) {
    const node = nodes[index];
    if (node && releaseKey(node) === releaseKey(release)) return chainTo(index, parents, nodes);
    for (const next of node?.requires ?? []) if (!parents.has(next)) parents.set(next, index);
  }
  return [];
}

function chainTo(
  last: number,
  parents: Map<number, number | undefined>,
  nodes: DependencyNode[],
): DependencyNode[] {
  const indexes = [];
  for (let index: number | undefined = last; index !== undefined; index = parents.get(index))
    indexes.push(index);
  return indexes.reverse().flatMap((index) => nodes[index] ?? []);
}
