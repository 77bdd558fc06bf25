import { runInThisContext } from 'node:vm';

/** The product runs outside Jest's sandbox. This gives a test the very packages and globals that it uses. */
export const asProductSees = runInThisContext('builtProduct');
