import type { Answer } from '../evidence/evidence.js';
import { packageName, type PackageRef } from '../listing/listing.js';
import { type RepositoryRef, repositoryKey } from '../listing/repository-ref.js';
import { type Text, text } from '../text.js';
import type { Assessment, FindingDraft, SkipReason } from './check.js';

/** The listing as a whole, or its own text. */
export const LISTING_SUBJECT = 'listing';

/** Stands for any repository, when a package that may name one could not be read. */
export const UNKNOWN_REPOSITORY_SUBJECT = 'repository:*';

const BARE_NAMES = new Map([
  ['npm', /^\s*((?:@[\w.~-]+\/)?[\w.~-]+)(?:[@\s]|$)/],
  ['pypi', /^\s*([\w.-]+)(?:[@=<>~![;\s]|$)/],
]);

export function repositorySubject(ref: RepositoryRef): string {
  return `repository:${repositoryKey(ref)}`;
}

/** An identifier with a version or extras still installs the package, so it must not shed that package's findings. */
export function packageSubject({ registryType, identifier }: PackageRef): string {
  const name = BARE_NAMES.get(registryType)?.exec(identifier)?.[1] ?? identifier;
  return `package:${registryType}:${packageName({ registryType, identifier: name })}`;
}

export function endpointSubject(url: string): string {
  return `endpoint:${url}`;
}

/** A query, a fragment, a last slash or the case of the host does not make an address another endpoint. */
export function endpointIdentity(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed) return url;
  const path = parsed.pathname.split('/').filter(Boolean);
  return [`${parsed.protocol}//${parsed.hostname.replace(/\.$/, '')}:${parsed.port}`, ...path].join('/');
}

export function passed(subject: string, summary: Text): Assessment {
  return { subject, summary, outcome: 'pass', seenWhole: true };
}

export function failed(subject: string, finding: FindingDraft): Assessment {
  return { subject, summary: finding.message, outcome: 'fail', findings: [finding], seenWhole: true };
}

export function skipped(subject: string, skipReason: SkipReason, summary: Text): Assessment {
  return { subject, summary, outcome: 'skipped', skipReason, seenWhole: false };
}

/** Skips a subject whose evidence was not found, giving the source's own reason. */
export function unanswered(
  subject: string,
  answer: Exclude<Answer<unknown>, { status: 'found' }> | undefined,
): Assessment {
  if (!answer)
    return skipped(
      subject,
      'no-data',
      text('We have no source for this', 'No tenemos ninguna fuente para esto'),
    );
  return skipped(subject, answer.status === 'unavailable' ? 'source-unavailable' : 'no-data', answer.reason);
}
