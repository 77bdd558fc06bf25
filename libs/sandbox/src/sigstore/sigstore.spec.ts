import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { bundleFromJSON } from '@sigstore/bundle';
import { TrustedRoot } from '@sigstore/protobuf-specs';
import { toSignedEntity, toTrustMaterial, Verifier } from '@sigstore/verify';
import { startSandbox, type Attestation, type Sandbox } from '../index.js';

let sandbox: Sandbox;
let verifier: Verifier;

beforeAll(async () => {
  sandbox = await startSandbox({ now: () => '2024-03-01T12:00:00.500Z' });
  const root = JSON.parse(readFileSync(sandbox.env.SELLO_SIGSTORE_ROOT, 'utf8'));
  verifier = new Verifier(toTrustMaterial(TrustedRoot.fromJSON(root)));
});
afterAll(() => sandbox.close());

const get = async (url: string) => (await fetch(url)).json();

function verify(bundle) {
  const { identity } = verifier.verify(toSignedEntity(bundleFromJSON(bundle)));
  const [subject] = JSON.parse(Buffer.from(bundle.dsseEnvelope.payload, 'base64').toString()).subject;
  return { signer: identity?.subjectAlternativeName, subject };
}

async function npmBundle(attestation: Attestation) {
  await sandbox.publish({ name: 'io.github.acme/notes', package: { attestation } });
  const { dist } = await get(`${sandbox.npm.url}/@acme%2fnotes/1.0.0`);
  const { attestations } = await get(dist.attestations.url);
  return {
    bundle: attestations[1].bundle,
    sha512: Buffer.from(dist.integrity.slice(7), 'base64').toString('hex'),
  };
}

describe('attestations', () => {
  it('signs an npm package for its repository, at a date long before the real one', async () => {
    const { bundle, sha512 } = await npmBundle('valid');
    expect(verify(bundle)).toEqual({
      signer: expect.stringContaining('https://github.com/acme/notes/'),
      subject: { name: 'pkg:npm/%40acme/notes@1.0.0', digest: { sha512 } },
    });
    expect((await npmBundle('valid')).bundle).toEqual(bundle);
  });

  it('breaks the signature of a tampered one', async () => {
    const { bundle } = await npmBundle('tampered');
    expect(() => verify(bundle)).toThrow(/mismatch|signature/);
  });

  it('signs a borrowed one soundly, for another package', async () => {
    expect(verify((await npmBundle('borrowed')).bundle).subject.name).toBe(
      'pkg:npm/%40acme/notes-other@1.0.0',
    );
  });

  it('can issue the certificate to another repository', async () => {
    expect(verify((await npmBundle('other-repository')).bundle).signer).toContain('example-stranger');
  });

  it('signs each file of a PyPI release', async () => {
    await sandbox.publish({ name: 'io.github.acme/snake', package: { registry: 'pypi' } });
    const { urls } = await get(`${sandbox.pypi.url}/pypi/acme-snake/json`);
    expect(urls).toHaveLength(2);
    for (const { filename, digests } of urls) {
      const provenance = await get(`${sandbox.pypi.url}/integrity/acme-snake/1.0.0/${filename}/provenance`);
      const [{ verification_material: material, envelope }] = provenance.attestation_bundles[0].attestations;
      const { subject } = verify({
        mediaType: 'application/vnd.dev.sigstore.bundle.v0.3+json',
        verificationMaterial: {
          certificate: { rawBytes: material.certificate },
          tlogEntries: material.transparency_entries,
        },
        dsseEnvelope: {
          payload: envelope.statement,
          payloadType: 'application/vnd.in-toto+json',
          signatures: [{ sig: envelope.signature }],
        },
      });
      expect(subject).toEqual({ name: filename, digest: digests });
    }
  });
});
