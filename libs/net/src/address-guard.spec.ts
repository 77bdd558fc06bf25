import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { reachOfAddress, vetUrl } from './address-guard.js';

function verdict(url, allowLocal = false) {
  const vetted = vetUrl(url, allowLocal);
  return vetted.ok ? 'allowed' : vetted.reason;
}

const words = (list) => list.trim().split(/\s+/);

describe('the address guard', () => {
  it.each(
    words(`localhost LOCALHOST. a.b.localhost localhost.localdomain 127.0.0.1 127.1 127.255.0.9 2130706433
      0x7f000001 0177.0.0.1 １２７。０。０。１ %31%32%37.0.0.1 127.0.0.1. [::1] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1]
      example.com@127.0.0.1 127.0.0.1\\@example.com`),
  )('knows %s as loopback, which only allowLocal opens', (host) => {
    for (const scheme of ['http', 'https']) {
      expect(verdict(`${scheme}://${host}/`)).toBe('localhost');
      expect(verdict(`${scheme}://${host}/`, true)).toBe('allowed');
    }
  });

  it.each(
    words(`0 0.0.0.0 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 0xa9fea9fe 100.100.100.200
      168.63.129.16 192.0.0.192 192.0.2.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 [::] [fe80::1] [fec0::1]
      [fd00:ec2::254] [ff02::1] [::ffff:10.0.0.1] [::10.0.0.1] [::127.0.0.1] [::ffff:0:10.0.0.1] [64:ff9b::10.0.0.1]
      [64:ff9b::127.0.0.1] [64:ff9b:1::1] [2002:7f00:1::] [2001::1] [2001:db8::1] metadata.google.internal
      printer.local. router.home.arpa intranet`),
  )('refuses %s as private, even with allowLocal', (host) => {
    expect(verdict(`https://${host}/`, true)).toBe('private-address');
    expect(verdict(`http://${host}/`, true)).toBe('private-address');
  });

  it.each(
    words(`example.com localhost.example.com notlocalhost.com 127.0.0.1.example.com 172.32.0.1 8.8.8.8
      [2606:4700::1111] [64:ff9b::8.8.8.8] 127.0.0.1@example.com`),
  )('allows %s over HTTPS alone', (host) => {
    expect(verdict(`https://${host}/`)).toBe('allowed');
    expect(verdict(`HTTP://${host}/`, true)).toBe('plain-http');
  });

  it.each(['', 'example.com', 'file:///x', 'wss://example.com', 'https://', 'https://[::1%25lo]/'])(
    'finds no HTTP URL in "%s"',
    (url) => expect(verdict(url, true)).toBe('invalid-url'),
  );

  it('does not let a very long URL hide that it is plain HTTP', () => {
    const path = 'a'.repeat(9000);
    expect(verdict(`http://example.com/${path}`)).toBe('plain-http');
    expect(verdict(`https://example.com/${path}`)).toBe('invalid-url');
  });

  it('drops credentials', () => {
    expect(vetUrl('https://me:secret@example.com/a', false).url.href).toBe('https://example.com/a');
  });

  it('judges every spelling of an address alike', () => {
    fc.assert(
      fc.property(fc.constantFrom(10, 100, 127, 169, 172, 192, 8), fc.nat(2 ** 24 - 1), (first, rest) => {
        const number = first * 2 ** 24 + rest;
        const dotted = [first, rest >> 16, (rest >> 8) & 255, rest & 255].join('.');
        const expected = reachOfAddress(dotted).replace('public', 'allowed');
        for (const host of [
          number,
          `0x${number.toString(16)}`,
          `0${number.toString(8)}`,
          `[::ffff:${dotted}]`,
        ])
          expect(verdict(`https://${host}/`)).toBe(expected);
      }),
    );
  });
});
