import { Injectable } from '@nestjs/common';
import { Background, Clock, EventLog, MINUTE, UnavailableError, upcast, WrongRevisionError } from '#kernel';
import { toBase64 } from '../proofs/base64.js';
import { signCheckpoint } from '../proofs/checkpoint.js';
import { appendCheckpoint } from './append-checkpoint.js';
import { checkpointEvents, CHECKPOINTS_STREAM, type SignedCheckpoint } from './events.js';
import { SigningKeys } from './signing-keys.js';
import { Tree } from './tree.js';

/** A checkpoint is an event too, but never a reason to sign another: an idle log stays still. */
const NO_NEWS = ['CheckpointSigned'];

/** Signs the tree's root. Any number of processes may do so at once. */
@Injectable()
export class Sealer {
  constructor(
    private readonly log: EventLog,
    private readonly tree: Tree,
    private readonly keys: SigningKeys,
    private readonly clock: Clock,
    background: Background,
  ) {
    background.addJob({ name: 'seal', pauseMs: MINUTE, run: () => this.sealNews() });
  }

  /** A checkpoint, by the current key, of everything that was recorded before the call. */
  async seal(): Promise<SignedCheckpoint> {
    const signer = await this.keys.current();
    const wanted = await this.tree.catchUp();
    for (;;) {
      const lastEvent = await this.log.lastEvent(CHECKPOINTS_STREAM);
      const size = await this.tree.catchUp();
      const last = lastEvent && upcast(checkpointEvents, lastEvent).data;
      if (last) this.assertExtends(last, size);
      if ((await this.keys.all()).at(-1)?.verifierKey !== signer.encoded) return this.seal();
      const coversHead = last && (last.size >= wanted || !this.tree.hasNews(last.size, NO_NEWS));
      if (coversHead && last.verifierKey === signer.encoded) return last;

      const root = this.tree.root(size);
      const note = signCheckpoint({ size, root }, signer);
      const checkpoint = { size, root: toBase64(root), verifierKey: signer.encoded, note };
      try {
        // The note leaves this process only once it is the log's next checkpoint.
        await appendCheckpoint(this.log, lastEvent, checkpoint, this.clock.now());
        await this.tree.catchUp();
        return checkpoint;
      } catch (error) {
        if (!(error instanceof WrongRevisionError)) throw error;
      }
    }
  }

  /** Leaves an empty log empty, so that it can still be restored into. */
  private async sealNews(): Promise<void> {
    await this.tree.catchUp();
    if (this.tree.hasNews(this.tree.checkpoints(1)[0]?.size ?? 0, NO_NEWS)) await this.seal();
  }

  private assertExtends(last: SignedCheckpoint, size: number): void {
    if (last.size <= size && toBase64(this.tree.root(last.size)) === last.root) return;
    throw new UnavailableError(
      `The log's first ${last.size} events are not those that its last checkpoint signed, so nothing more is signed. ` +
        'Run `sello rebuild`; if this stays, the log was altered',
    );
  }
}
