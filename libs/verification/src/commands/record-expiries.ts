import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Streams } from '#kernel';
import { decision } from '../lifecycle/decision.js';
import { listingStream } from '../lifecycle/listing-stream.js';

/** Records a listing's lapse and its expired corrections, and asks for no run. */
export class RecordExpiries extends Command<void> {
  constructor(readonly name: string) {
    super();
  }
}

@CommandHandler(RecordExpiries)
export class RecordExpiriesHandler implements ICommandHandler<RecordExpiries> {
  constructor(private readonly streams: Streams) {}

  async execute({ name }: RecordExpiries): Promise<void> {
    await this.streams.decide(listingStream, name, { actor: 'system' }, decision());
  }
}
