import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Background, type Cause, EventLog, NotFoundError, Streams, upcast } from '#kernel';
import { EVIDENCE_PREFIX, EvidenceStore } from '#verification/core';
import { TAKE_DOWN_STREAM_ID, type TakeDown, takeDownEvents, takeDownStream } from './events.js';

/** Destroys an evidence body, by a recorded event. Gives false if it was taken down already. */
export class TakeDownEvidence extends Command<boolean> {
  constructor(
    readonly takeDown: TakeDown,
    readonly cause: Cause,
  ) {
    super();
  }
}

@CommandHandler(TakeDownEvidence)
export class TakeDownEvidenceHandler implements ICommandHandler<TakeDownEvidence> {
  constructor(
    private readonly log: EventLog,
    private readonly streams: Streams,
    private readonly evidence: EvidenceStore,
    background: Background,
  ) {
    // Finishes the work of a process that died between the event and the destruction.
    background.addReactor({
      name: 'evidence-take-down',
      categories: [takeDownStream.category],
      async react(events) {
        for (const event of events) await evidence.destroy(upcast(takeDownEvents, event).data.digest);
      },
    });
  }

  async execute({ takeDown, cause }: TakeDownEvidence): Promise<boolean> {
    const { digest } = takeDown;
    // Asked of the vault, so that a corrupt body can be taken down too.
    const { status } = await this.log.vault.get(EVIDENCE_PREFIX + digest);
    if (status === 'missing') throw new NotFoundError(`No evidence has the digest ${digest}`);
    const { events } = await this.streams.decide(takeDownStream, TAKE_DOWN_STREAM_ID, cause, (digests) =>
      digests.includes(digest) ? [] : [{ type: 'EvidenceTakenDown' as const, data: takeDown }],
    );
    await this.evidence.destroy(digest);
    return events.length > 0;
  }
}
