import type { EventLog } from '../log/event-log.js';
import type { Logger } from '../logger.js';
import type { Projection } from './projection.js';
import { ReadModel } from './read-model.js';

/** This node's read models. Each file is opened on first use. */
export class ReadModels {
  private readonly opened = new Map<Projection, ReadModel>();

  constructor(
    private readonly log: EventLog,
    private readonly projections: readonly Projection[],
    private readonly folder: string,
    private readonly logger: Logger,
  ) {}

  of(projection: Projection): ReadModel {
    let model = this.opened.get(projection);
    if (!model)
      this.opened.set(projection, (model = new ReadModel(this.log, projection, this.folder, this.logger)));
    return model;
  }

  all(): ReadModel[] {
    return this.projections.map((projection) => this.of(projection));
  }

  close(): void {
    for (const model of this.opened.values()) model.close();
  }
}
