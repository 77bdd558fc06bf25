import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { chooseLanguage } from './language.js';

describe('choosing the language', () => {
  it.each([
    ['es', 'en', 'en', 'es'],
    [undefined, 'es', 'en-GB', 'es'],
    ['fr', undefined, 'es-MX,en;q=0.8', 'es'],
    [['es', 'en'], 'de', undefined, 'en'],
    [undefined, undefined, 'ca, en;q=0.4, ES-es; q=0.7', 'es'],
    [undefined, undefined, 'es;q=0, fr', 'en'],
    [undefined, undefined, 'est, *', 'en'],
  ])('takes link %j, then cookie %j, then header %j', (query, cookie, acceptLanguage, chosen) => {
    expect(chooseLanguage({ query, cookie, acceptLanguage })).toBe(chosen);
  });

  it('gives one of our languages, whatever is sent', () => {
    fc.assert(
      fc.property(fc.anything(), fc.anything(), fc.string(), (query, cookie, acceptLanguage) => {
        expect(['en', 'es']).toContain(chooseLanguage({ query, cookie, acceptLanguage }));
      }),
    );
  });
});
