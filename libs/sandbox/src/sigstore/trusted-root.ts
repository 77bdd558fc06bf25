import { generateKeyPairSync, sign, type KeyPairKeyObjectResult } from 'node:crypto';
import { hexDigest } from '../digest.js';

export const LOG_URL = 'https://rekor.sandbox.example';
const VALID_FOR = { start: '2000-01-01T00:00:00Z' };

export type Keys = Record<
  'authority' | 'certificateLog' | 'signatureLog' | 'builder',
  KeyPairKeyObjectResult
>;

export function generateKeys(): Keys {
  return { authority: keyPair(), certificateLog: keyPair(), signatureLog: keyPair(), builder: keyPair() };
}

/** The content of a trusted_root.json that trusts these keys and nothing else. */
export function trustedRootOf(keys: Keys): object {
  const authority = {
    subject: { organization: 'sigstore.mock', commonName: 'sigstore' },
    uri: 'https://fulcio.sandbox.example',
    certChain: { certificates: [{ rawBytes: rootCertificateOf(keys.authority).toString('base64') }] },
    validFor: VALID_FOR,
  };
  return {
    mediaType: 'application/vnd.dev.sigstore.trustedroot+json;version=0.1',
    tlogs: [logOf(LOG_URL, keys.signatureLog)],
    certificateAuthorities: [authority],
    ctlogs: [logOf('https://ctfe.sandbox.example', keys.certificateLog)],
    timestampAuthorities: [],
  };
}

export function publicKeyOf({ publicKey }: KeyPairKeyObjectResult): Buffer {
  return publicKey.export({ format: 'der', type: 'spki' });
}

function keyPair(): KeyPairKeyObjectResult {
  return generateKeyPairSync('ec', { namedCurve: 'P-256' });
}

function logOf(baseUrl: string, keys: KeyPairKeyObjectResult): object {
  const key = publicKeyOf(keys);
  return {
    baseUrl,
    hashAlgorithm: 'SHA2_256',
    publicKey: {
      rawBytes: key.toString('base64'),
      keyDetails: 'PKIX_ECDSA_P256_SHA_256',
      validFor: VALID_FOR,
    },
    logId: { keyId: Buffer.from(hexDigest('sha256', key), 'hex').toString('base64') },
  };
}

const TAG = {
  bits: 0x03,
  oid: 0x06,
  printable: 0x13,
  time: 0x17,
  sequence: 0x30,
  set: 0x31,
  extensions: 0xa3,
};
const VERSION_3_SERIAL_1 = hex('a003020102020101');
const ECDSA_WITH_SHA256 = hex('300a06082a8648ce3d040302');
const IS_AUTHORITY = hex('300f0603551d130101ff040530030101ff');
const SIGNS_CERTIFICATES = hex('300e0603551d0f0101ff040403020106');
const COMMON_NAME = hex('550403');
const ORGANIZATION = hex('55040a');

/**
 * The mock authority's own root is valid only from the real present, and slow to load. This one has the same
 * name and key, so it vouches for the same certificates, at any date from 2000 to 2049.
 */
function rootCertificateOf(keys: KeyPairKeyObjectResult): Buffer {
  const name = der(TAG.sequence, namePart(COMMON_NAME, 'sigstore'), namePart(ORGANIZATION, 'sigstore.mock'));
  const validity = ['000101000000Z', '491231235959Z'].map((time) => der(TAG.time, Buffer.from(time)));
  const signed = der(
    TAG.sequence,
    VERSION_3_SERIAL_1,
    ECDSA_WITH_SHA256,
    name,
    der(TAG.sequence, ...validity),
    name,
    publicKeyOf(keys),
    der(TAG.extensions, der(TAG.sequence, IS_AUTHORITY, SIGNS_CERTIFICATES)),
  );
  const signature = der(TAG.bits, hex('00'), sign('sha256', signed, keys.privateKey));
  return der(TAG.sequence, signed, ECDSA_WITH_SHA256, signature);
}

function namePart(oid: Buffer, value: string): Buffer {
  return der(TAG.set, der(TAG.sequence, der(TAG.oid, oid), der(TAG.printable, Buffer.from(value))));
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  return Buffer.concat([Buffer.from([tag, ...derLength(content.length)]), content]);
}

function derLength(length: number): number[] {
  if (length < 0x80) return [length];
  return length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
}

function hex(digits: string): Buffer {
  return Buffer.from(digits, 'hex');
}
