import {
  type Assessment,
  type Check,
  type CheckInput,
  dataOf,
  failed,
  type FindingDraft,
  OSI_LICENSES,
  OSI_LICENSES_SUBJECT,
  PACKAGE,
  packageKey,
  passed,
  skipped,
  type Text,
  text,
  unanswered,
} from '#verification/core';
import { judgedRepository } from '../judged-repository.js';
import { isApprovedExpression, isApprovedId } from './approval.js';

const UNIDENTIFIED = 'NOASSERTION';

export const license: Check = {
  id: 'license',
  version: 1,
  title: text('Open-source licence', 'Licencia de código abierto'),
  source: text('The repository, and the SPDX licence list', 'El repositorio y la lista de licencias de SPDX'),
  describe: () =>
    text(
      'Fails if the repository has no licence, or one that OSI has not approved. A licence file that the repository’s host cannot identify falls back to the package’s SPDX expression, where OR needs one approved side and AND both; with no such expression the check is skipped.',
      'Falla si el repositorio no tiene licencia o tiene una que la OSI no ha aprobado. Si el servicio que lo aloja no identifica el archivo de licencia, se usa la expresión SPDX del paquete, donde OR necesita un lado aprobado y AND los dos; sin esa expresión, la comprobación se omite.',
    ),
  assess: (input) => [assessRepository(input)],
};

function assessRepository(input: CheckInput): Assessment {
  const { repository, skip } = judgedRepository(input.listing, input.evidence);
  if (!repository) return skip;
  const { subject, key, data } = repository;
  if (data.license === null) return failed(subject, noLicense(key));
  const osi = input.evidence.get(OSI_LICENSES, OSI_LICENSES_SUBJECT);
  if (osi?.status !== 'found') return unanswered(subject, osi);

  if (data.license === UNIDENTIFIED) return assessByPackages(subject, osi.data.approved, input);
  if (isApprovedId(data.license, osi.data.approved)) return passed(subject, approvedSummary(data.license));
  return failed(subject, notApproved(data.license, text(key)));
}

function assessByPackages(
  subject: string,
  approved: string[],
  { listing, evidence }: CheckInput,
): Assessment {
  const answers = listing.packages.map((ref) => evidence.get(PACKAGE, packageKey(ref)));
  const declared = answers
    .flatMap((answer) => dataOf(answer) ?? [])
    .flatMap(({ name, license: expression }) => {
      const isApproved = expression === null ? null : isApprovedExpression(expression, approved);
      return expression === null || isApproved === null ? [] : [{ name, expression, isApproved }];
    });

  const refused = declared.find(({ isApproved }) => !isApproved);
  if (refused) {
    const location = text(`Licence field of ${refused.name}`, `Campo de licencia de ${refused.name}`);
    return { ...failed(subject, notApproved(refused.expression, location)), notes: [FROM_PACKAGE] };
  }
  const outage = answers.find((answer) => answer?.status === 'unavailable');
  if (outage) return unanswered(subject, outage);
  const [first] = declared;
  if (!first) return skipped(subject, 'no-data', NOT_IDENTIFIED);
  return { ...passed(subject, approvedSummary(first.expression)), notes: [FROM_PACKAGE] };
}

const FROM_PACKAGE = text(
  'The repository’s licence file was not identified, so the package’s own declaration was used',
  'No se identificó el archivo de licencia del repositorio, así que se usó lo que declara el paquete',
);

const NOT_IDENTIFIED = text(
  'The repository’s licence file was not identified, and no package declares an SPDX expression',
  'No se identificó el archivo de licencia del repositorio y ningún paquete declara una expresión SPDX',
);

function approvedSummary(name: string): Text {
  return text(`${name}, which OSI has approved`, `${name}, aprobada por la OSI`);
}

function noLicense(repository: string): FindingDraft {
  return {
    rule: 'missing',
    passage: 'no licence',
    location: text(repository),
    message: text('The repository has no licence', 'El repositorio no tiene licencia'),
    fix: text(
      'Add a LICENSE file at the repository’s root, with the text of an OSI-approved licence such as MIT or Apache-2.0.',
      'Añade en la raíz del repositorio un archivo LICENSE con el texto de una licencia aprobada por la OSI, como MIT o Apache-2.0.',
    ),
  };
}

function notApproved(name: string, location: Text): FindingDraft {
  return {
    rule: 'not-approved',
    passage: name,
    location,
    message: text(`OSI has not approved ${name}`, `La OSI no ha aprobado ${name}`),
    fix: text(
      'Offer the code under a licence listed at https://opensource.org/licenses.',
      'Ofrece el código con una licencia de las que figuran en https://opensource.org/licenses.',
    ),
  };
}
