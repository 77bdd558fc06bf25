import { InputError, UnavailableError } from '#kernel';
import { openNetwork, processVariables, Settings } from '#runtime';
import { probeEndpoint } from '#sources';
import { endpointOf, endpointReportOf, type Remote } from '#verification/core';
import { EXIT, type ExitCode } from '../exit-codes.js';
import { endpointLines } from '../terminal/checks.js';
import { print, printJson, say } from '../terminal/output.js';

export interface ProbeOptions {
  transport?: Remote['type'];
  json?: boolean;
}

export async function probe(url: string, { transport, json }: ProbeOptions): Promise<ExitCode> {
  const network = openNetwork(new Settings(processVariables()));
  const answer = await probeEndpoint(network, url, { transport }).finally(() => network.close());
  if (answer.status !== 'found') throw new UnavailableError(`Cannot probe ${url}: ${answer.reason.en}`);
  const result = endpointReportOf(endpointOf(answer.data));
  if (result.reason === 'invalid-url')
    throw new InputError(`"${url}" is not an http or https URL that can be probed`);
  if (json) printJson(result);
  else print(...endpointLines(result));
  if (result.reason === 'localhost') say('To probe a server on this machine, set SELLO_ALLOW_LOCAL=1.');
  return result.outcome === 'ok' ? EXIT.ok : EXIT.negative;
}
