import { InputError } from './errors.js';

export interface Versioned {
  id: string;
  version: number;
}

/** Plug-ins of one kind, by id and version. Old versions stay, so that old decisions can be made again. */
export class PluginRegistry<Plugin extends Versioned> {
  private readonly versions = new Map<string, Plugin[]>();

  constructor(kind: string, plugins: Iterable<Plugin>) {
    for (const plugin of plugins) {
      if (this.find(plugin.id, plugin.version)) {
        throw new InputError(`The ${kind} ${plugin.id} is registered twice at version ${plugin.version}`);
      }
      const newestFirst = [...(this.versions.get(plugin.id) ?? []), plugin].sort(
        (a, b) => b.version - a.version,
      );
      this.versions.set(plugin.id, newestFirst);
    }
  }

  /** That version, or the newest if none is given. */
  find(id: string, version?: number): Plugin | undefined {
    return this.versions.get(id)?.find((plugin) => version === undefined || plugin.version === version);
  }

  /** The newest version of each. */
  current(): Plugin[] {
    return [...this.versions.values()].flatMap((versions) => versions.slice(0, 1));
  }
}
