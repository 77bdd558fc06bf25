import { type Answer, found, packageName, text } from '#verification/core';
import { type Inquiry, unusable } from '../inquiry.js';
import type { Published } from '../packages.js';
import { readmeAnswer } from '../readme.js';
import { describeRelease, type PypiRelease, releaseSchema } from './release.js';

/** A project's reply lists every file of every release. */
const MAX_PROJECT_BYTES = 32 * 1024 * 1024;
const NAME = /^[a-z0-9]([\w.-]{0,212}[a-z0-9])?$/i;
/** Looser than PEP 440, which PyPI applies itself. It keeps out ranges and whatever is unsafe in a path. */
const VERSION = /^\d[\w.!+-]{0,127}$/;

export async function readPackage(
  inquiry: Inquiry,
  identifier: string,
  wanted: string | null,
): Promise<Answer<Published>> {
  if (!NAME.test(identifier))
    return unusable(
      text('This is not a valid PyPI project name', 'No es un nombre de proyecto válido en PyPI'),
    );
  const version = wanted?.replace(/^v/i, '') ?? null;
  if (version !== null && !VERSION.test(version))
    return unusable(
      text(
        'The listing gives a range or an invalid version, not one version of the package',
        'La ficha indica un rango o una versión no válida, no una versión concreta del paquete',
      ),
    );

  const name = packageName({ registryType: 'pypi', identifier });
  const latest = await readLatest(inquiry, name);
  if (latest.status === 'unavailable' || latest.status === 'unusable') return latest;
  const latestVersion = latest.status === 'found' ? latest.data.info.version : null;
  const release =
    version === null || version === latestVersion ? latest : await readVersion(inquiry, name, version);
  if (release.status !== 'found') return latest.status === 'absent' ? latest : release;
  const { info } = release.data;
  return found({
    data: describeRelease(name, release.data, latestVersion ?? info.version),
    readme: readmeAnswer(info.description ?? ''),
  });
}

async function readLatest(inquiry: Inquiry, name: string): Promise<Answer<PypiRelease>> {
  return inquiry.read(
    await inquiry.get(`/pypi/${name}/json`, { maxBytes: MAX_PROJECT_BYTES }),
    releaseSchema,
    text(
      `PyPI has no project named ${name}, or has quarantined it`,
      `PyPI no tiene ningún proyecto llamado ${name}, o lo ha puesto en cuarentena`,
    ),
  );
}

async function readVersion(inquiry: Inquiry, name: string, version: string): Promise<Answer<PypiRelease>> {
  return inquiry.read(
    await inquiry.get(`/pypi/${name}/${encodeURIComponent(version)}/json`),
    releaseSchema,
    text(`PyPI has no version ${version} of ${name}`, `PyPI no tiene la versión ${version} de ${name}`),
  );
}
