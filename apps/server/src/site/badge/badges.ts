import { makeBadge } from 'badge-maker';
import { z } from 'zod';
import { sha256 } from '#kernel';
import type { Language, Mark } from '#verification/core';
import { MARK_NAMES } from '../ui/index.js';

/** A shields.io endpoint. Its validator refuses keys of our own. */
export const shieldSchema = z.strictObject({
  schemaVersion: z.literal(1),
  label: z.string(),
  message: z.string(),
  color: z.string(),
});

export type BadgeFormat = 'svg' | 'json';

export interface Badge {
  body: string;
  headers: {
    'content-type': string;
    'content-length': string;
    'cache-control': string;
    etag: string;
    'x-content-type-options': string;
    'access-control-allow-origin': string;
  };
}

const COLOURS: Record<Mark, string> = {
  verified: '1b7a58',
  'not-verified': '6f7672',
  pending: '3a6ea8',
  lapsed: '9a6700',
  suspended: 'b93425',
  removed: '2b302e',
};

const CONTENT_TYPES: Record<BadgeFormat, string> = {
  svg: 'image/svg+xml; charset=utf-8',
  json: 'application/json; charset=utf-8',
};

/** A badge says only the mark, so there are few of them, and each is rendered once. */
export function renderBadges(label: string, format: BadgeFormat, language: Language): Record<Mark, Badge> {
  const badges = Object.entries(COLOURS).map(([mark, color]) => {
    // Whoever embeds a shield can change its label and colour, so the verdict is the message.
    const look = { label, message: MARK_NAMES[mark as Mark][language].toLowerCase(), color };
    const body = format === 'svg' ? makeBadge(look) : JSON.stringify({ schemaVersion: 1, ...look });
    const headers = {
      'content-type': CONTENT_TYPES[format],
      'content-length': String(Buffer.byteLength(body)),
      // Without this, image proxies go on showing a badge that was revoked.
      'cache-control': 'no-cache',
      etag: `"${sha256(body).slice(-16)}"`,
      'x-content-type-options': 'nosniff',
      'access-control-allow-origin': '*',
    };
    return [mark, { body, headers }];
  });
  return Object.fromEntries(badges) as Record<Mark, Badge>;
}
