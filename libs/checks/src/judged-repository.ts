import {
  type Assessment,
  type EvidenceReader,
  type Listing,
  LISTING_SUBJECT,
  PACKAGE,
  packageKey,
  REPOSITORY,
  type RepositoryData,
  repositoryKey,
  repositoryOf,
  repositorySubject,
  skipped,
  text,
  unanswered,
  UNKNOWN_REPOSITORY_SUBJECT,
} from '#verification/core';

export interface JudgedRepository {
  subject: string;
  /** The subject of its evidence. */
  key: string;
  data: RepositoryData;
}

/** The repository that the listing is judged on, or the reason to skip a check that needs it. */
export function judgedRepository(
  listing: Listing,
  evidence: EvidenceReader,
): { repository: JudgedRepository; skip?: undefined } | { repository?: undefined; skip: Assessment } {
  const named = repositoryOf(listing, evidence);
  if (!named) return { skip: unreadPackage(listing, evidence) ?? namesNone(listing) };
  if (!named.ref) {
    const summary = text(
      'The repository address cannot be read',
      'No se puede leer la dirección del repositorio',
    );
    return { skip: skipped(LISTING_SUBJECT, 'no-data', summary) };
  }
  const [subject, key] = [repositorySubject(named.ref), repositoryKey(named.ref)];
  const answer = evidence.get(REPOSITORY, key);
  if (answer?.status === 'found') return { repository: { subject, key, data: answer.data } };
  if (answer) return { skip: unanswered(subject, answer) };
  const { host } = named.ref;
  const summary = text(`We cannot read repositories on ${host}`, `No podemos leer repositorios de ${host}`);
  return { skip: skipped(subject, 'no-data', summary) };
}

/** A package that we could not read may name a repository, so we cannot say that there is none. */
function unreadPackage(listing: Listing, evidence: EvidenceReader): Assessment | null {
  const answers = listing.packages.map((ref) => evidence.get(PACKAGE, packageKey(ref)));
  const unread = answers.filter((answer) => answer?.status !== 'found');
  const outage = unread.find((answer) => answer?.status === 'unavailable');
  if (outage) return unanswered(UNKNOWN_REPOSITORY_SUBJECT, outage);
  if (unread.length === 0) return null;
  const summary = text(
    'The listing names no repository, and we cannot read its package to find one',
    'La ficha no indica un repositorio y no podemos leer su paquete para encontrarlo',
  );
  return skipped(UNKNOWN_REPOSITORY_SUBJECT, 'no-data', summary);
}

function namesNone(listing: Listing): Assessment {
  const reason = listing.packages.length === 0 ? 'not-applicable' : 'no-data';
  return skipped(LISTING_SUBJECT, reason, text('No repository is named', 'No se indica ningún repositorio'));
}
