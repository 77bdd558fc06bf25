import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Report, reportOf } from '#verification';
import { packageVersion } from '../../version.js';
import { outagesOf } from '../check-outcome.js';
import { sarifMessage, type PlacedRun, type Result, resultsOf } from './results.js';
import type { Rule } from './rules.js';

export interface Checked {
  /** The file that was checked. GitHub drops a result that has none, so any other target stands in for it. */
  path: string;
  rules: Rule[];
  runs: PlacedRun[];
  notChecked?: string[];
}

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

/** A SARIF 2.1.0 log with one run, which is what GitHub code scanning takes for one tool. */
export function sarifOf({ path, rules, runs, notChecked = [] }: Checked): object {
  const reports = runs.map(({ outcome }) => reportOf(outcome));
  const inconclusive = reports.filter(({ status }) => status === 'inconclusive');
  const notifications = [
    ...inconclusive.map((report) => ({
      level: 'error',
      message: sarifMessage(`The run of ${report.server} is inconclusive: ${outagesOf(report)}`),
    })),
    ...notChecked.map((words) => ({ level: 'warning', message: sarifMessage(words) })),
  ];
  const run = {
    tool: { driver: { name: 'Sello', semanticVersion: packageVersion(), rules } },
    invocations: [
      { executionSuccessful: inconclusive.length === 0, toolExecutionNotifications: notifications },
    ],
    columnKind: 'utf16CodeUnits',
    results: runs.flatMap(resultsOf).map((result) => sarifResult(result, uriOf(path), rules)),
    properties: { servers: reports.map(verdictOf) },
  };
  return { $schema: SCHEMA, version: '2.1.0', runs: [run] };
}

function sarifResult(result: Result, uri: string, rules: readonly Rule[]): object {
  const { ruleId, level, message, fingerprint, place } = result;
  const region = { startLine: place.line, startColumn: place.column };
  return {
    ruleId,
    ruleIndex: rules.findIndex(({ id }) => id === ruleId),
    level,
    message: sarifMessage(message),
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    // GitHub follows an alert by this key alone. Left to itself it hashes the line, which findings share.
    partialFingerprints: { primaryLocationLineHash: fingerprint },
  };
}

/** Relative to the working folder, which in CI is the repository's root. */
function uriOf(path: string): string {
  const inside = relative('.', path);
  if (inside.split(sep)[0] === '..' || isAbsolute(inside)) return pathToFileURL(path).href;
  return inside.split(sep).map(encodeURIComponent).join('/');
}

function verdictOf({ server, status, score, unmet, policyVersion }: Report): object {
  return { server, status, score, unmet, policyVersion };
}
