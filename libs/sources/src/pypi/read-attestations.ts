import { z } from 'zod';
import { type Answer, type Attestation, found, type PackageData, text } from '#verification/core';
import {
  type Attestations,
  attestationsAnswer,
  MAX_ATTESTATIONS_BYTES,
  NO_ATTESTATION,
} from '../attestations.js';
import { type Inquiry, unusable } from '../inquiry.js';

/** Each file costs a request. A project with wheels for every platform has about a hundred. */
export const MAX_FILES = 200;

/** The `publisher` beside the attestations is unsigned, so it is not read. */
const provenanceSchema = z.object({
  attestation_bundles: z.array(z.object({ attestations: z.array(z.unknown()) })),
});

export async function readAttestations(
  inquiry: Inquiry,
  release: PackageData,
): Promise<Answer<Attestations>> {
  if (release.artifacts.length > MAX_FILES)
    return unusable(
      text(
        `This version has more than ${MAX_FILES} files, too many for us to verify`,
        `Esta versión tiene más de ${MAX_FILES} archivos, demasiados para verificarlos`,
      ),
    );
  const attestations: Attestation[] = [];
  for (const { name } of release.artifacts) {
    const file = await readFile(inquiry, release, name);
    if (file.status === 'found') attestations.push(...file.data);
    // A file that went unread may be the one with a false attestation.
    else if (file.status !== 'absent') return file;
  }
  return attestationsAnswer(attestations);
}

async function readFile(
  inquiry: Inquiry,
  release: PackageData,
  artifact: string,
): Promise<Answer<Attestation[]>> {
  const path = [release.name, release.version, artifact].map(encodeURIComponent).join('/');
  const result = await inquiry.get(`/integrity/${path}/provenance`, {
    accept: 'application/vnd.pypi.integrity.v1+json',
    maxBytes: MAX_ATTESTATIONS_BYTES,
  });
  const reply = inquiry.read(result, provenanceSchema, NO_ATTESTATION);
  if (reply.status !== 'found') return reply;
  const attestations = reply.data.attestation_bundles.flatMap((bundle) => bundle.attestations);
  return found(attestations.map((content) => ({ artifact, format: 'pep-740', content })));
}
