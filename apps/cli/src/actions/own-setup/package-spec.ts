import semver from 'semver';
import { notChecked, type Resolution, resolved } from './resolution.js';
import type { Runner } from './runners.js';

const FROM_FORGE =
  /^(?:git\+)?(?:https|ssh|git):\/\/(?:[^/]*@)?(github\.com|gitlab\.com)\/([\w.-]+\/[\w.-]+)(?:[@#].*)?$/;
const GITHUB_SHORTHAND = /^github:([\w.-]+\/[\w.-]+)(?:#.*)?$/;
const NOT_ON_A_REGISTRY = /^[.~/\\]|[:\\]|\.(tgz|whl|tar\.gz|py)$/i;
const RANGE = 'It names a range of versions; pin one to have it checked';

/** The package that a runner would fetch for this argument. */
export function resolvePackage(registry: Runner['registry'], spec: string): Resolution {
  const [, host, path] =
    FROM_FORGE.exec(spec) ?? GITHUB_SHORTHAND.exec(spec)?.toSpliced(1, 0, 'github.com') ?? [];
  if (host && path) return resolved(`repo:${host}/${path.replace(/\.git$/, '')}`);
  if (/[$%{]/.test(spec)) return notChecked('Its package is named by a variable, which is never filled in');
  if (NOT_ON_A_REGISTRY.test(spec))
    return notChecked('It installs from a file or an address, not from npm or PyPI');
  return registry === 'npm' ? npmPackage(spec) : pypiPackage(spec);
}

function npmPackage(spec: string): Resolution {
  const [, name = '', version = ''] = /^(@?[^@]*)@?(.*)$/s.exec(spec) ?? [];
  if (/^(latest|\*|>=?[\d.]+)?$/.test(version)) return resolved(`npm:${name}`);
  const isTag = /^[a-z][\w.-]{0,31}$/i.test(version) && semver.validRange(version) === null;
  const exact = isTag ? version : semver.clean(version);
  return exact === null ? notChecked(RANGE) : resolved(`npm:${name}@${exact}`);
}

function pypiPackage(spec: string): Resolution {
  const withoutExtras = spec.replace(/\[[\w\s,.-]*\]/, '').replace(/\s/g, '');
  const [, name = '', constraint = ''] = /^([^@=<>~!]*)(.*)$/s.exec(withoutExtras) ?? [];
  if (/^(@latest|>=?[\w.]+)?$/.test(constraint)) return resolved(`pypi:${name}`);
  const exact = /^(?:@|===?)(v?\d[\w.!+-]{0,40})$/.exec(constraint)?.[1];
  return exact === undefined ? notChecked(RANGE) : resolved(`pypi:${name}@${exact}`);
}
