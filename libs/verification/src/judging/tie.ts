import { dataOf, type EvidenceReader } from '../evidence/evidence.js';
import { readmeKey, REPOSITORY_README } from '../evidence/kinds/readme.js';
import { REPOSITORY } from '../evidence/kinds/repository.js';
import { repositoryOf } from '../evidence/repository-of.js';
import { type Listing, namespaceOf, type Origin } from '../listing/listing.js';
import { repositoryKey } from '../listing/repository-ref.js';
import type { CheckResult, Tie } from './judgement.js';

/** Anyone can name any repository. This finds what, if anything, shows that it is the publisher's. */
export function tieOf(
  listing: Listing,
  origin: Origin,
  evidence: EvidenceReader,
  checks: readonly CheckResult[],
): Tie | null {
  const ref = repositoryOf(listing, evidence)?.ref;
  const repository = ref && dataOf(evidence.get(REPOSITORY, repositoryKey(ref)));
  if (!repository) return null;

  const namespace = origin === 'registry' ? namespaceOf(listing.name) : null;
  const owner = repositoryKey(repository).split('/', 2).join('/');
  if (namespace?.type === 'github' && owner === `github.com/${namespace.account}`) return 'namespace';

  const provenance = checks.find(({ id }) => id === 'provenance');
  if (provenance?.subjects.some(({ outcome }) => outcome === 'pass')) return 'attestation';

  const readme = dataOf(evidence.get(REPOSITORY_README, readmeKey(ref)))?.text ?? '';
  const homepage = repository.homepage ?? '';
  const ownWords = `${readme}\n${homepage}`.toLowerCase();
  const names = [
    listing.name,
    // A plain word such as "server" turns up in any README, so it must be quoted or installed to count.
    ...listing.packages.flatMap(({ identifier }) =>
      /^[a-z]+$/i.test(identifier) ? usagesOf(identifier) : identifier,
    ),
    ...listing.remotes.map(({ url }) => url.replace(/^https?:\/\/|\/$/gi, '')),
  ];
  const homeHost = URL.parse(homepage)?.host;
  const isHome =
    homeHost !== undefined && listing.remotes.some(({ url }) => URL.parse(url)?.host === homeHost);
  return isHome || names.some((name) => mentions(ownWords, name.toLowerCase())) ? 'mention' : null;
}

function usagesOf(word: string): string[] {
  return [`"${word}"`, ...['install', 'npx', '-y', 'uvx'].map((command) => `${command} ${word}`)];
}

/** Whole names only: `notes-mcp` is not mentioned by `@acme/notes-mcp` or `notes-mcp-pro`. */
function mentions(words: string, name: string): boolean {
  if (name === '') return false;
  const escaped = name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(`(?<![\\w.@-]|@[\\w.-]{1,100}/)${escaped}(?![\\w-]|\\.\\w)`).test(words);
}
