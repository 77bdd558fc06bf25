/** The calculator scores a version 4 vector even when some of these are missing. */
const V4_BASE_METRICS = ['AV', 'AC', 'AT', 'PR', 'UI', 'VC', 'VI', 'VA', 'SC', 'SI', 'SA'];

/** The base score of a CVSS 3 or 4 vector. Null for junk, a partial vector or another version. */
export async function baseScore(vector: string): Promise<number | null> {
  // Under ESM only the default import has the classes.
  const { Cvss3P0, Cvss3P1, Cvss4P0 } = (await import('ae-cvss-calculator')).default;
  try {
    if (vector.startsWith('CVSS:3.0/')) return finite(new Cvss3P0(vector).calculateScores().base);
    if (vector.startsWith('CVSS:3.1/')) return finite(new Cvss3P1(vector).calculateScores().base);
    // Version 4's `base` is lowered by threat metrics, such as "no known exploit".
    if (isWholeV4(vector)) return finite(new Cvss4P0(vector).calculateScores().baseMetricsOnly);
    return null;
  } catch {
    return null;
  }
}

function isWholeV4(vector: string): boolean {
  return vector.startsWith('CVSS:4.0/') && V4_BASE_METRICS.every((metric) => vector.includes(`/${metric}:`));
}

function finite(score: number | undefined): number | null {
  return score !== undefined && Number.isFinite(score) ? score : null;
}
