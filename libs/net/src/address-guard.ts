import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

export type Refusal = 'invalid-url' | 'plain-http' | 'localhost' | 'private-address';
export type Reach = 'public' | 'localhost' | 'private-address';
export type Vetted = { ok: true; url: URL; loopback: boolean } | { ok: false; reason: Refusal };

const MAX_URL_LENGTH = 8192;
const LOOPBACK_NAME = /(^|\.)localhost$|^(localhost\.localdomain|ip6-localhost|ip6-loopback)$/;
const PRIVATE_NAME = /^[^.]*$|\.(local|localdomain|internal|intranet|lan|home|corp|home\.arpa)$/;
const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');
/** Azure serves its hosts' metadata from an address in public space. */
const AZURE_WIRE_SERVER = '168.63.129.16';

/**
 * Decides whether a stranger's URL may be requested, without any I/O. The URL parser has already turned decimal,
 * octal, hexadecimal and full-width spellings into one form. The URL that comes back has no credentials.
 */
export function vetUrl(spelling: string, allowLocal: boolean): Vetted {
  const url = URL.parse(spelling);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return { ok: false, reason: 'invalid-url' };
  const reach = reachOfHost(url.hostname);
  const loopback = reach === 'localhost';
  if (reach !== 'public' && !(loopback && allowLocal)) return { ok: false, reason: reach };
  if (url.protocol === 'http:' && !loopback) return { ok: false, reason: 'plain-http' };
  if (url.href.length > MAX_URL_LENGTH) return { ok: false, reason: 'invalid-url' };
  if (url.username || url.password) url.username = url.password = '';
  return { ok: true, url, loopback };
}

/** What a URL's host says by itself. A public name may still resolve to a private address. */
export function reachOfHost(hostname: string): Reach {
  const host = bareHost(hostname);
  if (isIP(host)) return reachOfAddress(host);
  if (LOOPBACK_NAME.test(host)) return 'localhost';
  return PRIVATE_NAME.test(host) ? 'private-address' : 'public';
}

/** Whatever is not plainly a public unicast address counts as private. */
export function reachOfAddress(address: string): Reach {
  if (!ipaddr.isValid(address)) return 'private-address';
  const parsed = ipaddr.process(address);
  const range = parsed.range();
  if (range === 'loopback') return 'localhost';
  if (parsed.kind() === 'ipv4')
    return publicIf(range === 'unicast' && parsed.toString() !== AZURE_WIRE_SERVER);
  // An IPv6-only network reaches every IPv4 host through NAT64, so the address inside decides.
  if (parsed.match(NAT64))
    return publicIf(reachOfAddress(parsed.toByteArray().slice(12).join('.')) === 'public');
  return publicIf(range === 'unicast' && parsed.match(GLOBAL_UNICAST));
}

/** A URL's host name without IPv6 brackets or the dots that may end a DNS name. */
export function bareHost(hostname: string): string {
  if (hostname.startsWith('[')) return hostname.slice(1, -1);
  let end = hostname.length;
  while (hostname[end - 1] === '.') end -= 1;
  return hostname.slice(0, end);
}

function publicIf(isPublic: boolean): Reach {
  return isPublic ? 'public' : 'private-address';
}
