import parse from 'spdx-expression-parse';

const approvedSets = new WeakMap<readonly string[], Set<string>>();

export function isApprovedId(id: string, approved: readonly string[]): boolean {
  const set = approvedSets.get(approved) ?? new Set(approved.map((each) => each.toLowerCase()));
  approvedSets.set(approved, set);
  return set.has(id.toLowerCase());
}

/** OR needs one approved side, and AND both. Null for what is no SPDX expression. */
export function isApprovedExpression(expression: string, approved: readonly string[]): boolean | null {
  try {
    return isApprovedTree(parse(expression), approved);
  } catch {
    return null;
  }
}

function isApprovedTree(tree: parse.Info, approved: readonly string[]): boolean {
  if ('license' in tree) return isApprovedId(tree.license, approved);
  const sides = [tree.left, tree.right].map((side) => isApprovedTree(side, approved));
  return tree.conjunction === 'or' ? sides.includes(true) : !sides.includes(false);
}
