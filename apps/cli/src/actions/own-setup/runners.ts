/** A command that fetches a package and runs it. */
export interface Runner {
  registry: 'npm' | 'pypi';
  /** The ways to spell it, such as `npm exec`. */
  commands: string[];
  /** Options that name the package, so that the first plain word is only its executable. */
  packageOptions: string[];
  valueOptions: string[];
  switches: string[];
}

const words = (list: string): string[] => list.trim().split(/\s+/);

export const RUNNERS: readonly Runner[] = [
  {
    registry: 'npm',
    commands: ['npx', 'npm exec', 'npm x', 'pnpx', 'pnpm dlx', 'yarn dlx', 'bunx', 'bun x'],
    packageOptions: words('-p --package'),
    valueOptions: words(`-c --call --cache --prefix --loglevel --node-options --shell -w --workspace
      --reporter --allow-build`),
    switches: words(`-y --yes --no --no-install -q --quiet -s --silent --bun --verbose --ignore-existing
      --ignore-scripts --prefer-online --prefer-offline --offline --no-fund --no-audit --no-update-notifier
      --legacy-peer-deps --force`),
  },
  {
    registry: 'pypi',
    commands: ['uvx', 'uv tool run', 'pipx run'],
    packageOptions: words('--from --spec'),
    valueOptions: words(`-p --python -w --with --with-editable --with-requirements --env-file --directory
      --project --cache-dir --refresh-package --reinstall-package -P --upgrade-package --prerelease
      --python-preference --link-mode --color`),
    switches: words(`-q --quiet -v --verbose -n --no-cache --isolated --refresh --reinstall -U --upgrade
      --offline --native-tls --no-progress --no-config --no-env-file --managed-python --no-managed-python
      --no-python-downloads --system-site-packages`),
  },
];

/** With one of these, the public package of the same name may be a stranger's. */
export const REGISTRY_OPTION =
  /^(-i|-f|--(@[^:]+:)?registry|--userconfig|--(default-|extra-)?index(-url)?|--find-links|--pip-args|--config-file)$/;
export const REGISTRY_VARIABLE =
  /^((npm|pnpm|bun)_config_(.*registry|userconfig)|yarn_npm_registry_server|(uv|pip)_(default_|extra_)?index(_url)?)$/i;

/** Packages that only carry messages to the endpoint that is named after them. */
export const BRIDGES = new Set(['npm:mcp-remote', 'npm:supergateway', 'npm:mcp-proxy', 'pypi:mcp-proxy']);

/** Packages that only start other code. Their own verdict would say nothing of the server. */
export const LAUNCHERS = new Set(
  words(`npm:@smithery/cli npm:tsx npm:ts-node npm:node npm:bun npm:deno npm:dotenv-cli npm:@dotenvx/dotenvx
    npm:cross-env npm:env-cmd npm:envmcp npm:@modelcontextprotocol/inspector
    pypi:mcp pypi:fastmcp pypi:python pypi:uv pypi:uvicorn`),
);
