import {
  type Listing,
  packageName,
  type PackageRef,
  parseRepository,
  repositoryKey,
} from '#verification/core';

/** A listing's packages, endpoints and repository, each in one spelling. */
export function partsOf({ packages, remotes, repository }: Listing): string[] {
  const source = repository && parseRepository(repository.url);
  return [
    ...packages.map(packagePart),
    ...remotes.flatMap(({ url }) => endpointPart(url)),
    ...(source ? [`repo:${repositoryKey(source)}`] : []),
  ];
}

export function packagePart(ref: PackageRef): string {
  return `${ref.registryType}:${packageName(ref)}`;
}

/** Without the query, where a client's own URL often holds its key. */
function endpointPart(address: string): string[] {
  const url = URL.parse(address);
  return url ? [`url:${url.host}${url.pathname.replace(/\/$/, '')}`] : [];
}
