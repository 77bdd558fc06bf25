import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { renderToString } from 'preact-render-to-string';
import { OutsideLink, Stranger } from './stranger.js';

describe('a stranger’s text', () => {
  it('has its invisible characters spelled out and highlighted', () => {
    expect(renderToString(<Stranger text={'a\u202e\u{e0041}b'} />)).toBe(
      '<bdi>a<mark class="unseen">⟦U+202E⟧⟦U+E0041⟧</mark>b</bdi>',
    );
  });

  it('never opens a tag or keeps a format character', () => {
    const piece = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('<img>', '</bdi>', '\u200b', '⟦U+'),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const inside = renderToString(<Stranger text={pieces.join('')} />).slice(
          '<bdi>'.length,
          -'</bdi>'.length,
        );
        expect(inside.replace(/<mark class="unseen">|<\/mark>/g, '')).not.toMatch(/<|\p{Cf}/u);
      }),
    );
  });
});

describe('a stranger’s link', () => {
  it('is followed without our endorsement or a handle on our window', () => {
    expect(renderToString(<OutsideLink href="https://example.com/a b">x</OutsideLink>)).toBe(
      '<a href="https://example.com/a%20b" rel="nofollow ugc noopener">x</a>',
    );
  });

  it.each([
    'javascript:alert(1)',
    ' JaVa\tScript:alert(1)',
    'data:text/html,x',
    '//example.com',
    '/desk',
    '',
  ])('stays text if it is %j', (href) => {
    expect(renderToString(<OutsideLink href={href}>x</OutsideLink>)).toBe('<span>x</span>');
  });
});
