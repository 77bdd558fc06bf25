import { randomUUID } from 'node:crypto';
import type { CommandBus } from '@nestjs/cqrs';
import { InputError, type Streams } from '#kernel';
import type { RegistryClient, RegistryRow } from '#sources';
import {
  clip,
  isObject,
  listingStream,
  type Publication,
  RegisterListing,
  type Registration,
  registryNameSchema,
  type ServerRow,
} from '#verification';
import { byPublication, isDeleted, supersedes } from '../latest-row.js';
import { readRegistryRow } from '../registry-row.js';
import { sideBySide } from '../side-by-side.js';

export interface SyncResult {
  added: number;
  /** Deprecations included. */
  updated: number;
  unchanged: number;
  deleted: number;
  rejected: Rejection[];
}

interface Rejection {
  server: string | null;
  reason: string;
}

const UNDATED: Publication = {
  status: 'active',
  statusMessage: null,
  statusChangedAt: null,
  publishedAt: null,
  updatedAt: null,
};

/** Brings listings in line with the registry's rows, for the length of one sync. */
export class Mirror {
  readonly result: SyncResult = { added: 0, updated: 0, unchanged: 0, deleted: 0, rejected: [] };
  /** Every name that a page has held. */
  readonly seen = new Set<string>();
  /** Names whose latest version the registry could not give. */
  readonly unread = new Set<string>();
  /** Names that are up to date, so that rows of their other versions on later pages cost nothing. */
  private readonly settled = new Set<string>();
  private readonly cause = { actor: 'system', correlationId: randomUUID() };

  constructor(
    private readonly commands: CommandBus,
    private readonly streams: Streams,
    private readonly registry: RegistryClient,
  ) {}

  async takePage(rows: readonly RegistryRow[]): Promise<void> {
    const latest = new Map<string, ServerRow>();
    const refused = new Set<string>();
    for (const row of rows.map((row) => this.read(row))) {
      if ('reason' in row) {
        const name = registryNameSchema.safeParse(row.server).data;
        if (name !== undefined) refused.add(name);
        continue;
      }
      const { name } = row.registration.listing;
      const earlier = latest.get(name);
      if (!earlier || supersedes(row, earlier)) latest.set(name, row);
    }
    await sideBySide(latest.values(), (row) => this.take(row));
    await sideBySide(refused, async (name) => {
      if ((await this.held(name))?.origin === 'registry') await this.reread(name);
    });
  }

  /** Asks which version of a name is the latest now. If there is none, its listing is withdrawn. */
  async reread(name: string): Promise<void> {
    if ((await this.takeLatest(name)) !== 'absent') return;
    const held = await this.held(name);
    if (held?.origin === 'registry') await this.register(withdrawn(held), held);
  }

  private async take(row: ServerRow): Promise<void> {
    const { name } = row.registration.listing;
    if (row.isLatest === false && this.settled.has(name)) return;
    const held = await this.held(name);
    if (!held && isDeleted(row) && row.isLatest !== false) return;
    if (speaksForName(row, held)) return this.register(row.registration, held);
    // The registry hides a name once all of its versions are deleted.
    if ((await this.takeLatest(name)) === 'absent' && isDeleted(row))
      await this.register(row.registration, held);
  }

  private async takeLatest(name: string): Promise<'found' | 'absent' | 'unavailable'> {
    const answer = await this.registry.latest(name, { patient: true });
    if (answer.status === 'unavailable') this.unread.add(name);
    else this.unread.delete(name);
    if (answer.status !== 'found') return answer.status;
    const row = this.read(answer.data);
    if ('reason' in row) {
      if (row.server === name) await this.refuse(name, row.reason);
    } else if (row.registration.listing.name === name) {
      await this.register(row.registration, await this.held(name));
    }
    return answer.status;
  }

  /** Otherwise the version before it would go on earning the mark, whatever its author had published since. */
  private async refuse(name: string, reason: string): Promise<void> {
    const held = await this.held(name);
    if (held?.origin !== 'registry') return;
    const publication = { ...UNDATED, ...held.publication, refusal: reason };
    await this.register({ ...held, publication }, held);
  }

  private async register(registration: Registration, held: Registration | null): Promise<void> {
    const { name } = registration.listing;
    const isDeletion = isDeleted({ registration });
    // What was deleted before we saw it is often spam or malware, and is never listed.
    if (isDeletion && !held) return;
    const outcome = await this.commands.execute(new RegisterListing(registration, this.cause));
    if (outcome !== 'unchanged') this.result[isDeletion ? 'deleted' : outcome]++;
    else if (!this.settled.has(name)) this.result.unchanged++;
    this.settled.add(name);
  }

  private async held(name: string): Promise<Registration | null> {
    return (await this.streams.load(listingStream, name)).registration;
  }

  private read(row: RegistryRow): ServerRow | Rejection {
    const name =
      isObject(row.server) && typeof row.server.name === 'string' ? clip(row.server.name, 200) : null;
    if (name !== null) this.seen.add(name);
    try {
      return readRegistryRow(row);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const rejection = { server: name, reason: error.message };
      const isKnown = ({ server, reason }: Rejection): boolean => server === name && reason === error.message;
      if (name === null || !this.result.rejected.some(isKnown)) this.result.rejected.push(rejection);
      return rejection;
    }
  }
}

/**
 * A row that gains or loses `isLatest` is not sent again. So an older version's row, a fresh deletion or a
 * step back in time may each mean that some other version is now the latest.
 */
function speaksForName(row: ServerRow, held: Registration | null): boolean {
  if (row.isLatest === false) return false;
  if (!held) return true;
  const current = { registration: held };
  return isDeleted(row) ? isDeleted(current) : byPublication(row, current) >= 0;
}

function withdrawn(registration: Registration): Registration {
  const { publication } = registration;
  if (publication?.status === 'deleted') return registration;
  return {
    ...registration,
    publication: { ...UNDATED, ...publication, status: 'deleted', statusMessage: null },
  };
}
