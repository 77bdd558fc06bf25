import type { Failure } from '../mcp/endpoint.js';
import type { Weighted } from './random.js';

/** The make-up of a generated population. Shares run from 0 to 1. */
export interface Profile {
  count: number;
  /** How many ports the endpoints are spread over. */
  hosts: number;
  shapes: Weighted<'remote' | 'package' | 'both' | 'neither'>;
  registries: Weighted<string>;
  withoutRepositoryShare: number;
  scannedShare: number;
  /** Of npm and PyPI packages. Each is signed when it is first asked for, which is slow. */
  attestedShare: number;
  signInShare: number;
  /** Of endpoints: those that fail in any way but hanging. */
  failingShare: number;
  /** Of endpoints: those that never answer, each of which holds its host up for a probe's whole wait. */
  hangingShare: number;
  /** Each kind of flaw is planted once in so many servers. */
  flawPeriod: number;
  /** Of servers: those that change in a week. */
  weeklyChangeShare: number;
}

/** Why probes failed, as one real directory counted them. It also counted 181 that hung. */
export const FAILURES: Weighted<Failure> = [
  ['http-4xx', 786],
  ['connect', 491],
  ['http-5xx', 243],
  ['not-mcp', 41],
  ['rate-limited', 20],
  ['handshake-rejected', 12],
];

/** Shapes, package types and missing repositories follow the MCP Registry of October 2026. The rest is assumed. */
const REGISTRY: Profile = {
  count: 40_000,
  hosts: 100,
  shapes: [
    ['remote', 57],
    ['package', 37],
    ['both', 5],
    ['neither', 1],
  ],
  registries: [
    ['npm', 10_526],
    ['pypi', 4125],
    ['mcpb', 1387],
    ['oci', 1032],
    ['nuget', 135],
    ['cargo', 64],
  ],
  withoutRepositoryShare: 0.25,
  scannedShare: 0.1,
  attestedShare: 0.01,
  signInShare: 0.25,
  failingShare: 0.132,
  hangingShare: 0.015,
  flawPeriod: 1000,
  weeklyChangeShare: 0.05,
};

/** Better documented than the real registry, so that a small directory has plenty to show. */
const DEMO: Profile = {
  count: 60,
  hosts: 12,
  shapes: [
    ['remote', 25],
    ['package', 25],
    ['both', 50],
  ],
  registries: [
    ['npm', 13],
    ['pypi', 6],
    ['oci', 1],
  ],
  withoutRepositoryShare: 0.08,
  scannedShare: 0.75,
  attestedShare: 0.5,
  signInShare: 0.12,
  failingShare: 0.1,
  hangingShare: 0,
  flawPeriod: 60,
  weeklyChangeShare: 0.3,
};

export const PROFILES = { registry: REGISTRY, demo: DEMO };
