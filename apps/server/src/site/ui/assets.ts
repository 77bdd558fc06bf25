import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { Injectable } from '@nestjs/common';
import { packagePath } from '#kernel';

export interface Asset {
  type: string;
  body: string;
  /** Changes with the body, so that a URL that holds it can be cached for ever. */
  version: string;
}

@Injectable()
export class Assets {
  /** Every file of config/site/styles, in the order of their names. */
  readonly stylesheet = assetOf(
    'text/css; charset=utf-8',
    readdirSync(packagePath('config/site/styles'))
      .filter((file) => file.endsWith('.css'))
      .sort()
      .map((file) => read(`styles/${file}`))
      .join('\n'),
  );

  readonly icon = assetOf('image/svg+xml', read('icon.svg'));
}

function read(file: string): string {
  return readFileSync(packagePath('config/site', file), 'utf8');
}

function assetOf(type: string, body: string): Asset {
  return { type, body, version: createHash('sha256').update(body).digest('hex').slice(0, 12) };
}
