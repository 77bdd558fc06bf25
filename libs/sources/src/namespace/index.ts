import { decodeUtf8, type Network } from '#net';
import {
  type Answer,
  found,
  NAMESPACE_PROOF,
  namespaceOf,
  observe,
  type Source,
  text,
} from '#verification/core';
import type { SourceHost } from '../host.js';

const PROOF = /^v=MCPv1;\s*k=(ed25519|ecdsap384);\s*p=[a-z0-9+/]+=*/i;
/** The registry's own limits for the file. */
const FILE_LIMITS = { maxBytes: 4096, timeoutMs: 10_000, followRedirects: false };
const MAX_PARENTS = 4;

const NO_NETWORK = text(
  'We are offline, so we did not look for the domain’s proof',
  'Estamos sin conexión y no buscamos la prueba del dominio',
);

export function namespaceSources(host: SourceHost): Source[] {
  return [
    {
      id: 'namespace',
      provides: [NAMESPACE_PROOF],
      needs: [],
      async gather({ listing, origin }) {
        const namespace = namespaceOf(listing.name);
        if (origin !== 'registry' || namespace?.type !== 'domain') return [];
        const { domain } = namespace;
        const answer = await lookForProofs(host, domain);
        const url = answer.status === 'found' && answer.data.file ? fileUrl(domain) : null;
        return [observe(NAMESPACE_PROOF, domain, answer, url)];
      },
    },
  ];
}

async function lookForProofs(
  { network, offline }: SourceHost,
  domain: string,
): Promise<Answer<{ dns: boolean; file: boolean }>> {
  if (offline) return { status: 'unavailable', reason: NO_NETWORK };
  const [dns, file] = await Promise.all([hasRecord(network, domain), hasFile(network, domain)]);
  if (dns === null && file === null && (await network.isDown()))
    return { status: 'unavailable', reason: NO_NETWORK };
  return found({ dns: dns ?? false, file: file ?? false });
}

/** A record covers subdomains, so parents count too. Null if no look-up was answered. */
async function hasRecord({ guarded }: Network, domain: string): Promise<boolean | null> {
  const labels = domain.split('.');
  const parents = labels.slice(1, -1).map((_, index) => labels.slice(index + 1).join('.'));
  const results = await Promise.all(
    [domain, ...parents.slice(-MAX_PARENTS)].map((name) => guarded.txt(name)),
  );
  const answered = results.filter((result) => result.ok);
  if (answered.length === 0) return null;
  return answered.some(({ records }) => records.some((record) => PROOF.test(record.trim())));
}

/** Null if the domain did not answer. */
async function hasFile({ guarded }: Network, domain: string): Promise<boolean | null> {
  const result = await guarded.request({ url: fileUrl(domain), ...FILE_LIMITS });
  return result.ok ? result.status === 200 && PROOF.test(decodeUtf8(result.body).trim()) : null;
}

function fileUrl(domain: string): string {
  return `https://${domain}/.well-known/mcp-registry-auth`;
}
