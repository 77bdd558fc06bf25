import type { Operator } from '#kernel';

/** Where a person can read a listing's verdict and evidence. */
export function pageUrl({ publicUrl }: Operator, name: string): string {
  return `${publicUrl}/servers/${encodeURIComponent(name)}`;
}
