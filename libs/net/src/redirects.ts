import type { Head } from './result.js';

export const MAX_REDIRECTS = 5;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Where a reply sends us, as the server wrote it. */
export function locationOf({ status, headers }: Head): string | undefined {
  return REDIRECTS.has(status) ? headers.location : undefined;
}

/** Other redirects would turn a POST into a GET, which is a different question. */
export function keepsRequest(method: string, status: number): boolean {
  return method === 'GET' || status === 307 || status === 308;
}
