import { Injectable } from '@nestjs/common';
import { Background, Clock, type Job, Streams } from '#kernel';
import { Desk } from '../read/desk.js';
import { caseStream } from './case-stream.js';
import { raiseDeadlines } from './deadlines.js';

/** The read model says where to look and the case's own stream decides, so any number of workers raise each once. */
@Injectable()
export class DeadlineWatch implements Job {
  readonly name = 'case-deadlines';
  readonly pauseMs = 10_000;

  constructor(
    private readonly desk: Desk,
    private readonly streams: Streams,
    private readonly clock: Clock,
    background: Background,
  ) {
    background.addJob(this);
  }

  async run(signal: AbortSignal): Promise<void> {
    await this.desk.catchUp();
    for (const id of this.desk.casesWithTimerDue(this.clock.now())) {
      if (signal.aborted) return;
      await this.streams.decide(caseStream, id, { actor: 'system' }, raiseDeadlines);
    }
  }
}
