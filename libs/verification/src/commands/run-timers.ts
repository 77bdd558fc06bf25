import { randomUUID } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Streams } from '#kernel';
import { decision } from '../lifecycle/decision.js';
import { listingStream } from '../lifecycle/listing-stream.js';
import { requestDueRun } from '../lifecycle/request-run.js';

/** Records whatever has fallen due for a listing: an expiry, a lapse, its next run. */
export class RunTimers extends Command<void> {
  constructor(readonly name: string) {
    super();
  }
}

@CommandHandler(RunTimers)
export class RunTimersHandler implements ICommandHandler<RunTimers> {
  constructor(private readonly streams: Streams) {}

  async execute({ name }: RunTimers): Promise<void> {
    await this.streams.decide(
      listingStream,
      name,
      { actor: 'system' },
      decision(requestDueRun(randomUUID())),
    );
  }
}
