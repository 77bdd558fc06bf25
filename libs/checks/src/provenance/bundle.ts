import { z } from 'zod';
import type { Attestation } from '#verification/core';

const IN_TOTO = 'application/vnd.in-toto+json';
const BUNDLE_V03 = 'application/vnd.dev.sigstore.bundle.v0.3+json';
const KNOWN_MEDIA_TYPE = /^application\/vnd\.dev\.sigstore\.bundle(\+json;version=0\.[123]|\.v0\.3\+json)$/;
const KNOWN_LOG_ENTRIES = new Set(['dsse 0.0.1', 'dsse 0.0.2', 'intoto 0.0.2']);

const pep740Schema = z.object({
  verification_material: z.object({ certificate: z.string(), transparency_entries: z.array(z.unknown()) }),
  envelope: z.object({ statement: z.string(), signature: z.string() }),
});
const versionedSchema = z.object({ version: z.number() });
const mediaTypeSchema = z.object({ mediaType: z.string() });
const logEntriesSchema = z.object({
  verificationMaterial: z.object({
    tlogEntries: z.array(z.object({ kindVersion: z.object({ kind: z.string(), version: z.string() }) })),
  }),
});

/** The attestation as Sigstore bundle JSON, or null if it is of a format that our verifier does not read. */
export function supportedBundle({ format, content }: Attestation): object | null {
  if (format === 'pep-740' && (versionedSchema.safeParse(content).data?.version ?? 1) !== 1) return null;
  const bundle = format === 'pep-740' ? fromPep740(content) : (Object(content) as object);
  return isOfAnotherFormat(bundle) ? null : bundle;
}

export function holdsStatement(payloadType: string): boolean {
  return payloadType === IN_TOTO;
}

/** A damaged attestation gives an empty bundle, which verification refuses. */
function fromPep740(content: unknown): object {
  const attestation = pep740Schema.safeParse(content).data;
  if (!attestation) return {};
  const { verification_material: material, envelope } = attestation;
  return {
    mediaType: BUNDLE_V03,
    verificationMaterial: {
      certificate: { rawBytes: material.certificate },
      tlogEntries: material.transparency_entries,
    },
    dsseEnvelope: {
      payload: envelope.statement,
      payloadType: IN_TOTO,
      signatures: [{ sig: envelope.signature }],
    },
  };
}

/** Only a bundle that declares another format is excused; a damaged one of a known format is not. */
function isOfAnotherFormat(bundle: object): boolean {
  const mediaType = mediaTypeSchema.safeParse(bundle).data?.mediaType;
  if (mediaType !== undefined && !KNOWN_MEDIA_TYPE.test(mediaType)) return true;
  const entries = logEntriesSchema.safeParse(bundle).data?.verificationMaterial.tlogEntries ?? [];
  return entries.some(
    ({ kindVersion }) => !KNOWN_LOG_ENTRIES.has(`${kindVersion.kind} ${kindVersion.version}`),
  );
}
