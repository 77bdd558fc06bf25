import type { Text } from '#verification/core';

const wordings = new WeakMap<Error, Text>();

/** A refusal that a visitor can meet on a public form. Its message, which the API gives, is the English. */
export function worded<E extends Error>(Refusal: new (message: string) => E, wording: Text): E {
  const error = new Refusal(wording.en);
  wordings.set(error, wording);
  return error;
}

export function wordingOf(error: Error): Text {
  return wordings.get(error) ?? { en: error.message, es: error.message };
}
