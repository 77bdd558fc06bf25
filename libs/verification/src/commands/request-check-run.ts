import { randomUUID } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { type Cause, Streams } from '#kernel';
import { decision } from '../lifecycle/decision.js';
import { listingStream } from '../lifecycle/listing-stream.js';
import { requestRun, type RunRequest } from '../lifecycle/request-run.js';

/** Asks for a run. Gives the id of the run that will answer it, or null if one already has. */
export class RequestCheckRun extends Command<string | null> {
  constructor(
    readonly name: string,
    readonly request: Omit<RunRequest, 'runId'>,
    readonly cause: Cause,
  ) {
    super();
  }
}

@CommandHandler(RequestCheckRun)
export class RequestCheckRunHandler implements ICommandHandler<RequestCheckRun> {
  constructor(private readonly streams: Streams) {}

  async execute({ name, request, cause }: RequestCheckRun): Promise<string | null> {
    const step = requestRun({ ...request, runId: randomUUID() });
    const { state } = await this.streams.decide(listingStream, name, cause, decision(step));
    return state.standing.request?.runId ?? null;
  }
}
