import coerce from 'semver/functions/coerce.js';
import { hexDigest } from '../digest.js';

const VECTORS = {
  CRITICAL: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H',
  HIGH: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H',
  MODERATE: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N',
  LOW: 'CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U/C:L/I:N/A:N',
};

export interface AdvisorySpec {
  id?: string;
  /** The database's label; `CRITICAL` unless given. With null, only `cvss` rates the advisory. */
  severity?: keyof typeof VECTORS | null;
  /** A CVSS 3 or 4 vector; by default one that agrees with the label. */
  cvss?: string;
  /** A `MAL-` notice, which has no severity. */
  malware?: boolean;
  summary?: string;
  introduced?: string;
  fixed?: string;
  aliases?: string[];
  withdrawn?: boolean;
}

export interface AffectedPackage {
  /** As OSV spells it: `npm`, `PyPI`, `NuGet` or `crates.io`. */
  ecosystem: string;
  name: string;
}

interface RangeEvent {
  introduced?: string;
  fixed?: string;
  last_affected?: string;
}

interface Affected {
  package?: AffectedPackage;
  ranges?: { type: string; events: RangeEvent[] }[];
  versions?: string[];
}

/** An advisory in the OSV schema. */
export interface OsvRecord {
  id: string;
  modified: string;
  withdrawn?: string;
  affected?: Affected[];
  [field: string]: unknown;
}

export function recordOf(affected: AffectedPackage, spec: AdvisorySpec, now: string): OsvRecord {
  const { malware = false, severity = malware ? null : 'CRITICAL', introduced = '0', fixed } = spec;
  const cvss = spec.cvss ?? (severity && VECTORS[severity]);
  const events = fixed === undefined ? [{ introduced }] : [{ introduced }, { fixed }];
  return {
    schema_version: '1.6.0',
    id: spec.id ?? idOf(affected, spec),
    modified: now,
    published: now,
    withdrawn: spec.withdrawn ? now : undefined,
    aliases: spec.aliases,
    summary: spec.summary ?? `${malware ? 'Malicious code' : 'Command injection'} in ${affected.name}`,
    severity: cvss ? [{ type: cvss.startsWith('CVSS:4') ? 'CVSS_V4' : 'CVSS_V3', score: cvss }] : undefined,
    affected: [{ package: affected, ranges: [{ type: 'ECOSYSTEM', events }] }],
    database_specific: severity ? { severity } : undefined,
  };
}

/** Real GHSA ids hold no vowel, so these can never be taken for one. An advisory keeps its id when it is fixed. */
function idOf(affected: AffectedPackage, { fixed, withdrawn, ...lasting }: AdvisorySpec): string {
  const digest = hexDigest('sha1', JSON.stringify([affected, lasting]));
  if (lasting.malware) return `MAL-0000-${parseInt(digest.slice(0, 7), 16)}`;
  return `GHSA-demo-${digest.slice(0, 4)}-${digest.slice(4, 8)}`;
}

export function affectsVersion({ versions = [], ranges = [] }: Affected, version: string): boolean {
  return (
    versions.includes(version) ||
    ranges.some(({ type, events }) => type !== 'GIT' && inRange(events, version))
  );
}

/** Events come in version order, and the last one that the version has reached decides. */
function inRange(events: RangeEvent[], version: string): boolean {
  let affected = false;
  for (const { introduced, fixed, last_affected: last } of events) {
    if (introduced !== undefined && (introduced === '0' || compare(version, introduced) >= 0))
      affected = true;
    if (fixed !== undefined && compare(version, fixed) >= 0) affected = false;
    if (last !== undefined && compare(version, last) > 0) affected = false;
  }
  return affected;
}

/** NaN when either is no version, which is then in no bounded range. */
function compare(left: string, right: string): number {
  const [a, b] = [left, right].map((version) => coerce(version, { includePrerelease: true }));
  return a && b ? a.compare(b) : NaN;
}
