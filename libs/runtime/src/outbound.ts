import { Network } from '#net';
import type { Environment } from '#verification/core';
import type { Settings } from './settings/index.js';

export function openNetwork(settings: Settings, cacheFile?: string): Network {
  const { offline, allowLocal, probeHosts } = settings;
  const userAgent = `AgentReadyDirectoryCheck/1.0 (+${settings.siteUrl}/methodology)`;
  return new Network({ offline, allowLocal, userAgent, cacheFile, hostsAtOnce: probeHosts });
}

/** What each run records of the settings that shaped it. */
export function environmentOf({ raw, allowLocal, offline }: Settings, network: Network): Environment {
  const configured = new Set(Object.values(raw.values).flatMap((value) => URL.parse(value)?.origin ?? []));
  const upstreams = network.upstreams.flatMap(({ name, baseUrl }): [string, string][] => {
    const { origin, pathname } = new URL(baseUrl);
    return configured.has(origin) ? [[name, origin + pathname]] : [];
  });
  return {
    upstreams: Object.fromEntries(upstreams),
    allowLocal,
    offline,
    unicode: process.versions.unicode ?? '',
  };
}
