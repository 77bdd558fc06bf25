import semver from 'semver';
import { z } from 'zod';
import { type Answer, found, type Text, text } from '#verification/core';
import { absent, type Inquiry, unusable } from '../inquiry.js';
import { lenient } from '../lenient.js';
import type { Published } from '../packages.js';
import { readmeAnswer } from '../readme.js';
import { unreadable } from '../upstream-answer.js';
import { describeRelease, maintainersSchema, manifestSchema } from './manifest.js';

export const MAX_PACKUMENT_BYTES = 32 * 1024 * 1024;
const MAX_NAME_LENGTH = 214;
const NAME = /^(@[\w.~*!'()-]+\/(?!\.)|(?![._]|-$))[\w.~*!'()-]+$/;
const TAG = /^[a-z][\w.-]{0,99}$/i;
/** What npm leaves in the place of a package that it removed. */
const PLACEHOLDER = /^0\.0\.1-security(\.\d+)?$/;
const NPM_HAS_NO_README = 'ERROR: No README data found!';

const packumentSchema = z.object({
  versions: z.record(z.string(), z.unknown()),
  'dist-tags': lenient(z.record(z.string(), lenient(z.string()))),
  maintainers: maintainersSchema,
  readme: lenient(z.string()),
});
const unpublishedSchema = z.object({ time: z.object({ unpublished: z.object({}) }) });
const versionSchema = manifestSchema.extend({ version: z.string() });

type Packument = z.infer<typeof packumentSchema>;

/** `wanted` is a version, a dist-tag, or null for the newest. */
export async function readPackage(
  inquiry: Inquiry,
  name: string,
  wanted: string | null,
): Promise<Answer<Published>> {
  const published = await readRelease(inquiry, name, wanted);
  if (published.status !== 'found' || !PLACEHOLDER.test(published.data.data.version)) return published;
  return absent(
    text(
      `npm removed ${name} and left a placeholder`,
      `npm retiró ${name} y dejó un paquete vacío en su lugar`,
    ),
  );
}

/** As `readPackage`, but a placeholder is a release like any other. */
export async function readRelease(
  inquiry: Inquiry,
  name: string,
  wanted: string | null,
): Promise<Answer<Published>> {
  if (name.length > MAX_NAME_LENGTH || !NAME.test(name))
    return unusable(text('This is not a valid npm package name', 'No es un nombre de paquete válido en npm'));
  const version = versionOrTag(wanted ?? 'latest');
  if (version === null)
    return unusable(
      text(
        'The listing gives a range or an invalid version, not one version of the package',
        'La ficha indica un rango o una versión no válida, no una versión concreta del paquete',
      ),
    );
  const answer = await fromPackument(inquiry, name, version);
  return answer.status === 'unusable' ? fromManifests(inquiry, name, version) : answer;
}

export function encodeName(name: string): string {
  return name.replace('/', '%2f');
}

function versionOrTag(written: string): string | null {
  return semver.clean(written) ?? (TAG.test(written) && semver.validRange(written) === null ? written : null);
}

async function fromPackument(inquiry: Inquiry, name: string, wanted: string): Promise<Answer<Published>> {
  const result = await inquiry.get(`/${encodeName(name)}`, { maxBytes: MAX_PACKUMENT_BYTES });
  const answer = inquiry.read(result, z.union([packumentSchema, unpublishedSchema]), noPackage(name));
  if (answer.status !== 'found') return answer;
  const packument = answer.data;
  if (!('versions' in packument) || Object.keys(packument.versions).length === 0)
    return absent(text(`${name} was unpublished from npm`, `${name} se retiró de npm`));

  const version = resolve(packument, wanted);
  if (version === null) return absent(noVersion(name, wanted));
  const manifest = manifestSchema.safeParse(packument.versions[version]).data;
  if (!manifest) return unreadable(inquiry.upstream);
  const latestVersion = resolve(packument, 'latest') ?? version;
  return found({
    data: describeRelease({ name, version, latestVersion }, manifest, packument.maintainers),
    readme: readmeAnswer(joinReadmes([packument.readme, manifest.readme])),
  });
}

function resolve({ versions, 'dist-tags': tags }: Packument, wanted: string): string | null {
  const tagged = tags && Object.hasOwn(tags, wanted) ? tags[wanted] : null;
  const version = semver.valid(wanted) ?? tagged;
  if (version && Object.hasOwn(versions, version)) return version;
  return wanted === 'latest'
    ? semver.maxSatisfying(Object.keys(versions), '*', { includePrerelease: true })
    : null;
}

/** The packument's README is the newest publish's. A version may hold its own, and neither may hide the other. */
function joinReadmes(readmes: (string | null)[]): string {
  return [...new Set(readmes)].filter((readme) => readme && readme !== NPM_HAS_NO_README).join('\n\n');
}

/** For a packument past our limits. Only it holds the README, which therefore goes unread. */
async function fromManifests(inquiry: Inquiry, name: string, wanted: string): Promise<Answer<Published>> {
  const [manifest, latest] = await Promise.all([
    readManifest(inquiry, name, wanted),
    readManifest(inquiry, name, 'latest'),
  ]);
  if (manifest.status !== 'found') return manifest;
  if (latest.status !== 'found') return latest;
  const release = { name, version: manifest.data.version, latestVersion: latest.data.version };
  return found({
    data: describeRelease(release, manifest.data, latest.data.maintainers),
    readme: unusable(
      text(
        'The package’s record on npm is too large for us to read its README',
        'El registro del paquete en npm es demasiado grande para leer su README',
      ),
    ),
  });
}

async function readManifest(
  inquiry: Inquiry,
  name: string,
  wanted: string,
): Promise<Answer<z.infer<typeof versionSchema>>> {
  const result = await inquiry.get(`/${encodeName(name)}/${wanted}`);
  return inquiry.read(result, versionSchema, noVersion(name, wanted));
}

function noPackage(name: string): Text {
  return text(`npm has no package named ${name}`, `npm no tiene ningún paquete llamado ${name}`);
}

function noVersion(name: string, version: string): Text {
  return text(`npm has no version ${version} of ${name}`, `npm no tiene la versión ${version} de ${name}`);
}
