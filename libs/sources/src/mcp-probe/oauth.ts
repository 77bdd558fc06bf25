import { type Head, parseJson } from '#net';
import type { JsonObject, Text } from '#verification/core';
import type { Conversation } from './conversation.js';
import { LIMITS } from './limits.js';
import { NOTES } from './notes.js';
import { objectIn } from './reply-reader.js';

const RESOURCE_METADATA = /(?:^|[\s,])resource_metadata\s*=\s*(?:"([^"]+)"|([^\s,"]+))/i;
const PROTECTED_RESOURCE = '/.well-known/oauth-protected-resource';
const AUTHORIZATION_SERVER = '/.well-known/oauth-authorization-server';

/** Whether a demand to sign in points to OAuth metadata. A URL in the header is recorded, never requested. */
export async function findOAuthMetadata(
  conversation: Conversation,
  challenge: Head,
): Promise<{ found: boolean; notes: Text[] }> {
  const header = challenge.headers['www-authenticate'];
  const [, quoted, bare] = RESOURCE_METADATA.exec(header ?? '') ?? [];
  const url = httpUrl(quoted ?? bare, challenge.url) ?? (await wellKnownUrl(conversation, challenge.url));
  const notes = [url === undefined ? NOTES.noOAuth : NOTES.oauthAt(url)];
  if (challenge.status === 403 && header === undefined) notes.push(NOTES.possibleBlock);
  return { found: url !== undefined, notes };
}

function httpUrl(spelling: string | undefined, base: string): string | undefined {
  const url = spelling === undefined ? null : URL.parse(spelling, base);
  return url?.protocol === 'https:' || url?.protocol === 'http:' ? url.href : undefined;
}

async function wellKnownUrl(conversation: Conversation, endpoint: string): Promise<string | undefined> {
  const { origin, pathname } = new URL(endpoint);
  const ownPath = PROTECTED_RESOURCE + pathname.replace(/\/$/, '');
  for (const path of new Set([ownPath, PROTECTED_RESOURCE, AUTHORIZATION_SERVER])) {
    const result = await conversation.aside(
      {
        headers: { accept: 'application/json' },
        maxBytes: LIMITS.metadataBytes,
        read: ({ status }) => (status === 200 ? 'buffer' : 'skip'),
      },
      origin + path,
    );
    const json = result.ok ? parseJson(result.body) : undefined;
    if (json?.ok && isMetadata(path, objectIn(json.value) ?? {})) return origin + path;
  }
  return undefined;
}

function isMetadata(path: string, { issuer, authorization_servers: servers }: JsonObject): boolean {
  if (path === AUTHORIZATION_SERVER) return typeof issuer === 'string' && issuer !== '';
  return Array.isArray(servers) && servers.length > 0;
}
