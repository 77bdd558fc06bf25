import fc from 'fast-check';

// No test may reach a public service, or read the settings of whoever runs it.
for (const name of Object.keys(process.env)) {
  if (/^(SELLO_(?!TEST_)|GIT(HUB|LAB)_TOKEN$)/.test(name)) Reflect.deleteProperty(process.env, name);
}
process.env.SELLO_OFFLINE = '1';

fc.configureGlobal({ seed: Number(process.env.SELLO_TEST_SEED ?? 20261225) });
