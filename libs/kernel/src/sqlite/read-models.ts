import type { EventLog } from '../log/event-log.js';
import type { Logger } from '../logger.js';
import type { Projection } from './projection.js';
import { ReadModel } from './read-model.js';

/** This node's read models. Features add theirs as they start; `serve` keeps them all current. */
export class ReadModels {
  private readonly models = new Map<Projection, ReadModel>();

  constructor(
    private readonly log: EventLog,
    private readonly folder: string,
    private readonly logger: Logger,
  ) {}

  /** The one read model of a projection. Its file is opened on first use. */
  of(projection: Projection): ReadModel {
    let model = this.models.get(projection);
    if (!model)
      this.models.set(projection, (model = new ReadModel(this.log, projection, this.folder, this.logger)));
    return model;
  }

  all(): ReadModel[] {
    return [...this.models.values()];
  }

  close(): void {
    for (const model of this.models.values()) model.close();
  }
}
