/** Insertions, deletions, replacements and swaps of neighbours. Anything above `limit` is `limit + 1`. */
export function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same += 1;
  const [restA, restB] = [a.slice(same), b.slice(same)];
  if (restA === '' || restB === '') return restA.length + restB.length;
  if (limit === 0) return 1;
  const isSwap = restA[0] === restB[1] && restA[1] === restB[0];
  const skips = [[1, 1], [1, 0], [0, 1], ...(isSwap ? [[2, 2]] : [])];
  return (
    1 + Math.min(...skips.map(([inA, inB]) => editDistance(restA.slice(inA), restB.slice(inB), limit - 1)))
  );
}
