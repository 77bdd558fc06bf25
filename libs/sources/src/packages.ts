import type { Upstream } from '#net';
import {
  type Answer,
  ATTESTATIONS,
  type EvidenceKind,
  found,
  type GatherContext,
  type Listing,
  NEWEST_RELEASE,
  type Observation,
  observe,
  PACKAGE,
  PACKAGE_README,
  type PackageData,
  packageKey,
  type PackageRef,
  type Source,
  text,
} from '#verification/core';
import type { Attestations } from './attestations.js';
import { Inquiry, unusable } from './inquiry.js';
import type { Readme } from './readme.js';

export interface Published {
  data: PackageData;
  readme: Answer<Readme>;
}

export interface PackageRegistry {
  registryType: string;
  upstream: Upstream;
  /** Whether a host name is one of the public service's own. */
  isPublicHost(hostname: string): boolean;
  /** A null version is the newest. */
  read(inquiry: Inquiry, name: string, version: string | null): Promise<Answer<Published>>;
  /** The version that an install without one gets, even if it only holds the name of a removed package. */
  readNewest(inquiry: Inquiry, name: string): Promise<Answer<Published>>;
  readAttestations(inquiry: Inquiry, release: PackageData): Promise<Answer<Attestations>>;
  /** The public page of a package, or of one version. */
  pageOf(name: string, version?: string): string;
  /** The part of a version's page that shows its attestations. */
  attestationsAnchor: string;
}

/** The sources of one registry's packages, their READMEs and their attestations. */
export function packageSources(registry: PackageRegistry): Source[] {
  return [packageSource(registry), newestSource(registry), attestationsSource(registry)];
}

function packageSource(registry: PackageRegistry): Source {
  return {
    id: registry.registryType,
    provides: [PACKAGE, PACKAGE_README],
    needs: [],
    async gather(context) {
      const refs = packagesOf(context.listing, [registry.registryType]);
      return (await Promise.all(refs.map((ref) => observePackage(registry, ref, context)))).flat();
    },
  };
}

/** Withdrawing the listed version, which is what registries do to malware, must not hide the package's notice. */
function newestSource(registry: PackageRegistry): Source {
  return {
    id: `${registry.registryType}-newest`,
    provides: [NEWEST_RELEASE],
    needs: [PACKAGE],
    gather(context) {
      const refs = packagesOf(context.listing, [registry.registryType]).filter((ref) => {
        const status = context.evidence.get(PACKAGE, packageKey(ref))?.status;
        return (status === 'absent' || status === 'unusable') && isOurs(ref.registryBaseUrl, registry);
      });
      return Promise.all(refs.map((ref) => observeNewest(registry, ref, context)));
    },
  };
}

async function observeNewest(
  registry: PackageRegistry,
  ref: PackageRef,
  context: GatherContext,
): Promise<Observation> {
  const inquiry = new Inquiry(registry.upstream, context);
  const answer = await registry.readNewest(inquiry, ref.identifier);
  if (answer.status !== 'found') return inquiry.observe(NEWEST_RELEASE, packageKey(ref), answer, null);
  const { registryType, name, version } = answer.data.data;
  const newest = found({ registryType, name, version });
  return inquiry.observe(NEWEST_RELEASE, packageKey(ref), newest, registry.pageOf(name, version));
}

function attestationsSource(registry: PackageRegistry): Source {
  return {
    id: `${registry.registryType}-attestations`,
    provides: [ATTESTATIONS],
    needs: [PACKAGE],
    gather: (context) =>
      observeReleases(ATTESTATIONS, [registry.registryType], context, async (release, subject) => {
        const inquiry = new Inquiry(registry.upstream, context);
        const answer = await registry.readAttestations(inquiry, release);
        const url = `${registry.pageOf(release.name, release.version)}#${registry.attestationsAnchor}`;
        return inquiry.observe(ATTESTATIONS, subject, answer, url);
      }),
  };
}

/** Observes each package of these types that was found. For the others, the package's own status is repeated. */
export function observeReleases(
  kind: EvidenceKind,
  registryTypes: readonly string[],
  { listing, evidence }: GatherContext,
  observeRelease: (release: PackageData, subject: string) => Promise<Observation>,
): Promise<Observation[]> {
  const observations = packagesOf(listing, registryTypes)
    .map(packageKey)
    .flatMap((subject) => {
      const answer = evidence.get(PACKAGE, subject);
      if (!answer) return [];
      if (answer.status === 'found') return observeRelease(answer.data, subject);
      return Promise.resolve(observe(kind, subject, answer, null));
    });
  return Promise.all(observations);
}

export function packagesOf({ packages }: Listing, registryTypes: readonly string[]): PackageRef[] {
  const refs = packages.filter(({ registryType }) => registryTypes.includes(registryType));
  return [...new Map(refs.map((ref) => [packageKey(ref), ref])).values()];
}

async function observePackage(
  registry: PackageRegistry,
  ref: PackageRef,
  context: GatherContext,
): Promise<Observation[]> {
  const subject = packageKey(ref);
  if (!isOurs(ref.registryBaseUrl, registry)) {
    const elsewhere = unusable(
      text(
        'The package is on another registry, which we do not consult',
        'El paquete está en otro registro, que no consultamos',
      ),
    );
    return [observe(PACKAGE, subject, elsewhere, null), observe(PACKAGE_README, subject, elsewhere, null)];
  }
  const inquiry = new Inquiry(registry.upstream, context);
  const answer = await registry.read(inquiry, ref.identifier, pinnedVersion(ref));
  if (answer.status !== 'found') {
    const url = answer.status === 'unusable' ? null : registry.pageOf(ref.identifier);
    return [
      inquiry.observe(PACKAGE, subject, answer, url),
      inquiry.observe(PACKAGE_README, subject, answer, url),
    ];
  }
  const { data, readme } = answer.data;
  const url = registry.pageOf(data.name, data.version);
  return [
    inquiry.observe(PACKAGE, subject, found(data), url),
    inquiry.observe(PACKAGE_README, subject, readme, url),
  ];
}

function pinnedVersion({ version }: PackageRef): string | null {
  const written = version?.trim() ?? '';
  return written === '' || written === 'latest' ? null : written;
}

/** The address is only compared, never requested. */
function isOurs(registryBaseUrl: string | null, registry: PackageRegistry): boolean {
  const written = registryBaseUrl?.trim() ?? '';
  if (written === '') return true;
  const url = URL.parse(written.includes('://') ? written : `https://${written}`);
  if (!url) return false;
  const base = url.origin + url.pathname.replace(/\/+$/, '');
  return base === registry.upstream.baseUrl || (url.port === '' && registry.isPublicHost(url.hostname));
}
