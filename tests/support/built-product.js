// A Jest transform that stands each of the product's modules in for its build, as Node itself loads it.
// Inside Jest's sandbox, loading NestJS again for every test file would take most of the suite's time.
import { createHash } from 'node:crypto';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';

const loaded = new Map();
globalThis.builtProduct = { loaded, import: (name) => import(name), globals: globalThis };

async function reexport(file, { config: { rootDir } }) {
  const url = pathToFileURL(join(rootDir, 'dist', relative(rootDir, file).replace(/\.tsx?$/, '.js'))).href;
  loaded.set(url, await import(url));
  return `import { runInThisContext } from 'node:vm';
    export const { ${Object.keys(loaded.get(url))} } = runInThisContext('builtProduct').loaded.get(${JSON.stringify(url)});`;
}

export default {
  async getCacheKeyAsync(_source, file, options) {
    return createHash('sha256')
      .update(await reexport(file, options))
      .digest('hex');
  },
  async processAsync(_source, file, options) {
    return { code: await reexport(file, options) };
  },
};
