import type { GuardedClient, Refusal } from '#net';

type Screened = { ok: true; loopback: boolean } | { ok: false; reason: Refusal | 'placeholder' };

/** `{name}`, `<name>` or an encoded `{name}`. JSON in a query has quotes, and is none. */
const PLACEHOLDER = /\{(?:(?!%22)[^{}"])+\}|<[\w .-]+>|%7B[\w.-]+%7D/gi;
const BLANK = 'sello-blank';
const BLANK_PORT = new RegExp(`:[{$]*${BLANK}\\}*(?=[/?#]|$)`);

/** Says why a URL is never requested, from its spelling alone. */
export function screen(url: string, client: GuardedClient): Screened {
  const filled = url.replace(PLACEHOLDER, BLANK);
  if (filled === url) return client.vet(url);
  // However the rest is filled in, a URL whose scheme and host are spelled out stays plain HTTP.
  const portless = filled.replace(BLANK_PORT, '');
  const vetted = client.vet(portless);
  const isPlain =
    !vetted.ok && vetted.reason === 'plain-http' && !URL.parse(portless)?.hostname.includes(BLANK);
  return { ok: false, reason: isPlain ? 'plain-http' : 'placeholder' };
}
