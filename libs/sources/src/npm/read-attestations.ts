import { z } from 'zod';
import { type Answer, type PackageData, PROVENANCE_PREDICATES, text } from '#verification/core';
import {
  type Attestations,
  attestationsAnswer,
  MAX_ATTESTATIONS_BYTES,
  NO_ATTESTATION,
} from '../attestations.js';
import { type Inquiry, unusable } from '../inquiry.js';
import { packageUrl } from './manifest.js';
import { encodeName } from './read-package.js';

/** npm's own record that it took the upload. It is signed with npm's key, and says nothing of the build. */
const PUBLISH_PREDICATE = 'https://github.com/npm/attestation/';

const replySchema = z.object({
  attestations: z.array(z.object({ predicateType: z.string(), bundle: z.unknown().default(null) })),
});

/** Asked whatever the manifest says, because mirrors strip `dist.attestations`. */
export async function readAttestations(
  inquiry: Inquiry,
  release: PackageData,
): Promise<Answer<Attestations>> {
  const path = `/-/npm/v1/attestations/${encodeName(release.name)}@${encodeURIComponent(release.version)}`;
  const result = await inquiry.get(path, { maxBytes: MAX_ATTESTATIONS_BYTES });
  const reply = inquiry.read(result, replySchema, NO_ATTESTATION);
  if (reply.status !== 'found') return reply;

  const authors = reply.data.attestations.filter(
    ({ predicateType }) => !predicateType.startsWith(PUBLISH_PREDICATE),
  );
  const provenance = authors.filter(({ predicateType }) => PROVENANCE_PREDICATES.includes(predicateType));
  if (provenance.length === 0 && authors.length > 0)
    return unusable(
      text(
        'The attestation is of a kind that we cannot verify',
        'La atestación es de un tipo que no podemos verificar',
      ),
    );
  return attestationsAnswer(
    provenance.map(({ bundle }) => ({
      artifact: packageUrl(release),
      format: 'sigstore-bundle',
      content: bundle,
    })),
  );
}
