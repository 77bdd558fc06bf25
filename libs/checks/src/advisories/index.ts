import {
  ADVISORIES,
  type AdvisoriesData,
  type Answer,
  type Assessment,
  type Check,
  type CheckInput,
  dataOf,
  DEPENDENCIES,
  type DependenciesData,
  type FindingDraft,
  LISTING_SUBJECT,
  MAX_CHECK_NOTES,
  NEWEST_RELEASE,
  PACKAGE,
  packageKey,
  type PackageRef,
  packageSubject,
  passed,
  type Release,
  releaseKey,
  skipped,
  type SkipReason,
  type Text,
  text,
  unanswered,
} from '#verification/core';
import { failureBeside } from '../failure-beside.js';
import { criticalFinding, describeFlaw, newestMalwareFinding } from './findings.js';
import { type Flaw, flawsIn, isCritical } from './flaws.js';

/** Where CVSS itself starts "critical". The policy's `criticalScore` overrides it. */
const CVSS_CRITICAL = 9;

export const advisories: Check = {
  id: 'advisories',
  version: 1,
  title: text('No critical advisories', 'Sin avisos críticos'),
  source: text('deps.dev and OSV', 'deps.dev y OSV'),
  describe({ criticalScore = CVSS_CRITICAL }) {
    const score = criticalScore.toFixed(1);
    return text(
      `Fails, severely, on a critical advisory in the package or any resolved dependency of that version, or on malware in the package’s newest version. Critical means malware; else rated so by the advisory’s database; else, with no such rating, a CVSS base score of ${score} or more. Withdrawn advisories do not count. Without a whole dependency graph it can fail but not pass.`,
      `Falla, con carácter grave, si hay un aviso crítico en el paquete o en cualquier dependencia resuelta de esa versión, o malware en la última versión del paquete. Crítico significa malware; si no, calificado así por la base de datos del aviso; y, a falta de calificación, una puntuación base CVSS de ${score} o más. Los avisos retirados no cuentan. Sin el grafo de dependencias completo puede fallar, pero no superarse.`,
    );
  },
  assess(input) {
    if (input.listing.packages.length > 0)
      return input.listing.packages.flatMap((ref) => assessPackage(ref, input));
    return [skipped(LISTING_SUBJECT, 'not-applicable', text('No package', 'No hay ningún paquete'))];
  },
};

/** Why the absence of critical advisories proves nothing. */
interface Gap {
  skipReason: SkipReason;
  why: Text;
}

/** Malware in the newest version counts even if the listed one was withdrawn, or is no version at all. */
function assessNewest(
  ref: PackageRef,
  unread: Assessment,
  { evidence, parameters }: CheckInput,
): Assessment[] {
  const newest = evidence.get(NEWEST_RELEASE, packageKey(ref));
  if (!newest) return [unread];
  const known = evidence.get(ADVISORIES, packageKey(ref));
  if (known?.status === 'unavailable') return [unanswered(unread.subject, known)];
  const { criticalScore = CVSS_CRITICAL } = parameters;
  const findings = newestMalware(flawsIn(dataOf(known)?.newest ?? [], criticalScore), []);
  if (newest.status !== 'found' || findings.length === 0) return [unread];
  const summary = criticalSummary(newest.data, findings.length);
  return failureBeside(
    { subject: unread.subject, outcome: 'fail', summary, findings, seenWhole: false },
    { ...unread, outcome: 'skipped', skipReason: 'no-data', barsPass: true },
  );
}

function assessPackage(ref: PackageRef, input: CheckInput): Assessment[] {
  const { evidence, parameters } = input;
  const subject = packageSubject(ref);
  const release = evidence.get(PACKAGE, packageKey(ref));
  if (release?.status !== 'found') return assessNewest(ref, unanswered(subject, release), input);
  const graph = evidence.get(DEPENDENCIES, packageKey(ref));
  const known = evidence.get(ADVISORIES, packageKey(ref));
  if (known?.status !== 'found') return [unanswered(subject, known)];

  const { criticalScore = CVSS_CRITICAL } = parameters;
  const nodes = dataOf(graph)?.nodes ?? [];
  const flaws = flawsIn(known.data.advisories, criticalScore);
  const findings = flaws.filter(isCritical).map((flaw) => criticalFinding(flaw, release.data, nodes));
  findings.push(...newestMalware(flawsIn(known.data.newest, criticalScore), findings));
  const notes = notesOn(flaws.filter((flaw) => !isCritical(flaw)));
  const gap = gapIn(graph, known.data);

  if (findings.length > 0) {
    const summary = criticalSummary(release.data, findings.length);
    const failure: Assessment = {
      subject,
      outcome: 'fail',
      summary,
      findings,
      notes,
      seenWhole: gap === null,
    };
    if (!gap) return [failure];
    const { skipReason, why } = gap;
    return failureBeside(failure, {
      subject,
      outcome: 'skipped',
      skipReason,
      summary: why,
      barsPass: true,
      seenWhole: false,
    });
  }
  if (gap) return [{ ...skipped(subject, gap.skipReason, gap.why), notes }];
  return [{ ...passed(subject, cleanSummary(release.data, nodes)), notes }];
}

function newestMalware(flaws: Flaw[], reported: FindingDraft[]): FindingDraft[] {
  return flaws
    .filter(({ rating }) => rating === 'malware')
    .map(newestMalwareFinding)
    .filter(({ passage }) => !reported.some((finding) => finding.passage === passage));
}

/** Outages come first, so that the run is tried again. */
function gapIn(graph: Answer<DependenciesData> | undefined, known: AdvisoriesData): Gap | null {
  const unread = [...known.advisories, ...known.newest].find(({ read }) => !read);
  if (unread)
    return {
      skipReason: 'source-unavailable',
      why: text(`OSV did not give us advisory ${unread.id}`, `OSV no nos dio el aviso ${unread.id}`),
    };
  if (graph?.status === 'unavailable') return { skipReason: 'source-unavailable', why: graph.reason };
  if (graph && graph.status !== 'found') return { skipReason: 'no-data', why: graph.reason };
  if (!graph?.data.whole)
    return {
      skipReason: 'no-data',
      why: text(
        'deps.dev could not resolve all of this version’s dependencies',
        'deps.dev no pudo resolver todas las dependencias de esta versión',
      ),
    };
  const [refused] = known.refused.map(releaseKey);
  if (refused === undefined) return null;
  return {
    skipReason: 'no-data',
    why: text(`OSV cannot be asked about ${refused}`, `No se puede consultar ${refused} en OSV`),
  };
}

/** One place is kept for the count of those left out. */
function notesOn(flaws: Flaw[]): Text[] {
  const notes = flaws.slice(0, MAX_CHECK_NOTES - 1).map(describeFlaw);
  const rest = flaws.length - notes.length;
  if (rest > 0)
    notes.push(text(`Other advisories that are not critical: ${rest}`, `Otros avisos no críticos: ${rest}`));
  return notes;
}

function criticalSummary({ name, version }: Release, count: number): Text {
  return count === 1
    ? text(`A critical advisory affects ${name} ${version}`, `Un aviso crítico afecta a ${name} ${version}`)
    : text(
        `${count} critical advisories affect ${name} ${version}`,
        `${count} avisos críticos afectan a ${name} ${version}`,
      );
}

function cleanSummary({ name, version }: Release, nodes: Release[]): Text {
  const count = new Set(nodes.slice(1).map(releaseKey)).size;
  return text(
    `No critical advisory in ${name} ${version} or its dependencies (${count})`,
    `Ningún aviso crítico en ${name} ${version} ni en sus dependencias (${count})`,
  );
}
