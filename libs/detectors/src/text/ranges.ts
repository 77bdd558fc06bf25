/** Offsets in a text; `end` is not included. */
export interface Range {
  start: number;
  end: number;
}

/** The index of the first item that starts at or after `offset`, in a list sorted by start. */
export function firstFrom(sorted: readonly { start: number }[], offset: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle]?.start ?? 0) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The range that holds `offset`, in a sorted list without overlaps. */
export function rangeAt<R extends Range>(sorted: readonly R[], offset: number): R | undefined {
  const range = sorted[firstFrom(sorted, offset + 1) - 1];
  return range && offset < range.end ? range : undefined;
}

export function encloses(sorted: readonly Range[], inner: Range): boolean {
  return inner.end <= (rangeAt(sorted, inner.start)?.end ?? -1);
}

/** `pattern` is global and never matches nothing. `matchAll` would copy it on each call, which short texts feel. */
export function rangesOf(pattern: RegExp, text: string): Range[] {
  const ranges: Range[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match?.[0]; match = pattern.exec(text))
    ranges.push({ start: match.index, end: pattern.lastIndex });
  return ranges;
}

export function byStart(a: Range, b: Range): number {
  return a.start - b.start || a.end - b.end;
}

/** Sorts ranges and joins those that overlap. */
export function merged(ranges: readonly Range[]): Range[] {
  const joined: Range[] = [];
  for (const { start, end } of ranges.toSorted(byStart)) {
    const last = joined.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

/** The stretches between blank lines. Together they cover the text. */
export function paragraphsOf(text: string): Range[] {
  const starts = [0, ...rangesOf(/\n[ \t\r]*\n/g, text).map(({ end }) => end)];
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? text.length }));
}
