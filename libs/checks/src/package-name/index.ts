import { findLookAlikes, type LookAlike } from '#detectors';
import {
  type Assessment,
  type Check,
  dataOf,
  type EvidenceReader,
  type FindingDraft,
  LISTING_SUBJECT,
  nameComparison,
  ownersKey,
  PACKAGE,
  packageKey,
  packageName as normalName,
  type PackageRef,
  packageSubject,
  passed,
  POPULAR_OWNERS,
  skipped,
  type Text,
  text,
  unanswered,
} from '#verification/core';

const DIFFERENCES: Record<LookAlike['difference'], Text> = {
  'one-edit': text('by one letter', 'en una letra'),
  'two-edits': text('by two letters', 'en dos letras'),
  punctuation: text('only in punctuation', 'solo en la puntuación'),
  scope: text('only in its scope', 'solo en el ámbito'),
};

export const packageName: Check = {
  id: 'package-name',
  version: 1,
  title: text('No look-alike package name', 'El nombre del paquete no imita a otro'),
  source: text('Our list of popular packages', 'Nuestra lista de paquetes populares'),
  describe: () =>
    text(
      'Fails, severely, when a package’s name is one or two letters from a popular package of another owner on the same registry. A swap of neighbours is one letter. A name passes if it is itself popular, shares the scope or an owner, is too short to tell, or differs by another real word (mssql, mysql). An unknown owner is another owner. The list in use is recorded with each run.',
      'Falla, de forma grave, si el nombre de un paquete está a una o dos letras de un paquete popular de otro propietario en el mismo registro. Intercambiar dos letras contiguas cuenta como una. Un nombre aprueba si ya es popular, comparte ámbito o propietario, es demasiado corto para juzgarlo o difiere en otra palabra real (mssql, mysql). Un propietario desconocido cuenta como otro propietario. La lista usada se guarda con cada ejecución.',
    ),
  assess({ listing, evidence }) {
    if (listing.packages.length > 0) return listing.packages.map((ref) => assessPackage(ref, evidence));
    return [
      skipped(
        LISTING_SUBJECT,
        'not-applicable',
        text('The listing has no package', 'La ficha no tiene ningún paquete'),
      ),
    ];
  },
};

function assessPackage(ref: PackageRef, evidence: EvidenceReader): Assessment {
  const subject = packageSubject(ref);
  const answer = evidence.get(PACKAGE, packageKey(ref));
  if (answer?.status !== 'found') return unanswered(subject, answer);
  const comparison = nameComparison(ref.registryType, evidence);
  if (!comparison) return unanswered(subject, undefined);

  const name = normalName(ref);
  const near = findLookAlikes(name, comparison);
  const notes = near
    .filter(({ difference }) => difference === 'scope')
    .map((other) => resemblance(name, other));
  const suspects = near
    .filter(({ difference }) => difference !== 'scope')
    .map((other) => ({
      ...other,
      owners: evidence.get(POPULAR_OWNERS, ownersKey(ref.registryType, other.popular)),
    }));
  const strangers = suspects.filter(
    ({ owners }) => !sharesOwner(answer.data.owners, dataOf(owners)?.owners ?? []),
  );
  const imitated = strangers.filter(({ owners }) => owners?.status !== 'unavailable');
  if (imitated.length > 0) {
    const summary = text(
      `${name} looks like a popular package of another owner`,
      `${name} se parece a un paquete popular de otro propietario`,
    );
    const findings = imitated.map((other) => findingOf(name, other));
    return { subject, summary, outcome: 'fail', findings, seenWhole: true, notes };
  }
  const outage = strangers[0]?.owners;
  if (outage?.status === 'unavailable') return unanswered(subject, outage);
  const summary = text(`${name} imitates no popular package`, `${name} no imita a ningún paquete popular`);
  return { ...passed(subject, summary), notes };
}

function sharesOwner(ours: readonly string[], theirs: readonly string[]): boolean {
  const accounts = new Set(theirs.map((owner) => owner.toLowerCase()));
  return ours.some((owner) => accounts.has(owner.toLowerCase()));
}

function findingOf(name: string, other: LookAlike): FindingDraft {
  const message = resemblance(name, other);
  return {
    rule: 'look-alike',
    passage: `${name} ${other.popular}`,
    location: text(`Package ${name}`, `Paquete ${name}`),
    message: text(
      `${message.en}, and we found no owner in common`,
      `${message.es}, y no hemos encontrado ningún propietario en común`,
    ),
    fix: text(
      'Publish under a name that cannot be mistaken for it. If the likeness is chance, claim the listing and ask for a correction.',
      'Publica con un nombre que no se pueda confundir con ese. Si el parecido es casual, reclama la ficha y pide una corrección.',
    ),
    severe: true,
  };
}

function resemblance(name: string, { popular, difference }: LookAlike): Text {
  const { en, es } = DIFFERENCES[difference];
  return text(
    `${name} differs ${en} from the popular package ${popular}`,
    `${name} difiere ${es} del paquete popular ${popular}`,
  );
}
