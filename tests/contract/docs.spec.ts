import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from '@jest/globals';
import { packagePath } from '#kernel';
import { eventTypes } from '#runtime';

const read = (file) => readFileSync(packagePath(file), 'utf8');
const filesIn = (folder, pattern) =>
  readdirSync(packagePath(folder), { recursive: true })
    .filter((file) => pattern.test(file))
    .map((file) => join(folder, file));
const pages = filesIn('docs', /\.md$/);

it('lists every event type in the catalogue', () => {
  const types = Object.keys(eventTypes);
  expect(types.filter((type) => !read('docs/architecture.md').includes(`\`${type}\``))).toEqual([]);
});

it('documents every setting that the product declares', () => {
  const sources = ['libs', 'apps/cli', 'apps/server'].flatMap((folder) =>
    filesIn(folder, /^(?!sandbox).*(?<!\.spec)\.tsx?$/),
  );
  const declared = sources.flatMap(
    (file) => read(file).match(/(?<=^ +|setting: ')SELLO_[A-Z_]+(?=[:'])/gm) ?? [],
  );
  expect(declared).toContain('SELLO_DATA_DIR');
  expect(declared.filter((name) => !read('docs/settings.md').includes(name))).toEqual([]);
});

it('links every page from the README, and to nothing that is missing', () => {
  expect(pages.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
  const targets = ['README.md', ...pages].flatMap((page) =>
    [
      ...read(page)
        .replace(/```[^]*?```|`.*?`/g, '')
        .matchAll(/\]\((?!\w+:|#)([^)#]+)/g),
    ].map(([, link]) => join(dirname(page), link)),
  );
  expect(targets.filter((target) => !existsSync(packagePath(target)))).toEqual([]);
});
