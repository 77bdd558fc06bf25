import { tempFolder } from '../support/temp.js';
import { until } from '../support/until.js';
import { spawnCli } from '../support/world.js';

const START_LIMIT_MS = 120_000;

/** A Sello process with a data folder of its own, as if on another machine. */
export function sello(args, settings) {
  return spawnCli(args, { env: { ...settings, SELLO_DATA_DIR: tempFolder() } });
}

export function startNode(role, settings) {
  const { child, output, done } = sello(['serve', '--role', role, '--port', '0'], settings);
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const url = () => /listening on (\S+)/.exec(output.stdout)?.[1];
  const request = (path, init?) => fetch(url() + path, init);
  async function isReady() {
    if (!isRunning()) throw new Error(`A ${role} node stopped:\n${output.stderr}`);
    return url() && (await request('/readyz')).ok;
  }
  return {
    isRunning,
    request,
    ready: () => until(isReady, START_LIMIT_MS),
    kill: () => (child.kill('SIGKILL'), done),
  };
}
