import { readFileSync } from 'node:fs';
import vm from 'node:vm';

const { imports } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'));
const aliases = Object.entries(imports).map(([name, { source }]) => [`^${name}$`, `<rootDir>/${source}`]);

// Before Node 24.9 Jest cannot require() an ES module, and Fastify's helpers do. After it, the same transform fails.
const canRequireEsm = 'hasAsyncGraph' in (vm.SourceTextModule?.prototype ?? {});
const REQUIRED_ESM = 'path-to-regexp';
const toCommonJs = {
  [`node_modules/(${REQUIRED_ESM})/.+\\.js$`]: [
    'ts-jest',
    { tsconfig: { allowJs: true, module: 'commonjs', isolatedModules: true }, diagnostics: false },
  ],
};

function project(displayName, testMatch, extra = {}) {
  return {
    displayName,
    testMatch: testMatch.map((pattern) => `<rootDir>/${pattern}`),
    modulePathIgnorePatterns: ['<rootDir>/dist/'],
    extensionsToTreatAsEsm: ['.ts', '.tsx'],
    moduleNameMapper: { ...Object.fromEntries(aliases), '^(\\.{1,2}/.*)\\.js$': '$1' },
    setupFiles: ['<rootDir>/tests/support/offline.ts'],
    transform: { '\\.tsx?$': ['ts-jest', { useESM: true }], ...(canRequireEsm ? {} : toCommonJs) },
    transformIgnorePatterns: [`/node_modules/(?!(.*/node_modules/)?(${REQUIRED_ESM})/)`],
    ...extra,
  };
}

export default {
  testTimeout: 120_000,
  maxWorkers: 2,
  workerIdleMemoryLimit: '1GB',
  projects: [
    project('unit', ['{apps,libs}/**/*.spec.{ts,tsx}', 'tests/contract/**/*.spec.ts']),
    project('e2e', ['tests/e2e/**/*.spec.ts']),
    project('browser', ['tests/browser/**/*.spec.ts']),
    project('reference', ['tests/reference/**/*.spec.ts']),
    project('eventstore', ['tests/eventstore/**/*.spec.ts', 'tests/e2e/**/*.spec.ts'], {
      globals: { SELLO_TEST_LOG: 'eventstore' },
    }),
  ],
};
