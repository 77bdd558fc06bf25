import { found } from '#verification/core';
import { detectorRules } from '../../libs/sources/src/detector-rules/index.js';
import { EvidenceTable } from './evidence-table.js';

/** Evidence that holds the shipped detector rules. */
export function withRules() {
  return detectorRules().reduce((table, observation) => table.add(observation), new EvidenceTable());
}

export function probeWith(fields) {
  const unknown = { reason: null, serverName: null, serverVersion: null, protocolVersion: null };
  const unread = { instructions: null, tools: null, toolsGap: null, oauthMetadata: null, notes: [] };
  return found({ url: 'https://mcp.example.invalid/', outcome: 'ok', ...unknown, ...unread, ...fields });
}
