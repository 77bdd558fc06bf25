import { Injectable } from '@nestjs/common';
import { EventLog, NotFoundError, type RecordedEvent, streamName, upcast } from '#kernel';
import { CheckRegistry, EvidenceStore, listingEvents, listingStream } from '#verification/core';
import type { LoggedEvent } from './derivation.js';
import { POLICY_STREAM, type PolicyPeriod, policyPeriods } from './policies.js';
import { type PastListing, pastListing } from './recorded-runs.js';
import { replay, type Replayed } from './replay.js';
import { cached } from './stored-evidence.js';

/** A listing's past, from the log alone. Times are in UTC with milliseconds, and inclusive. */
@Injectable()
export class ListingHistory {
  constructor(
    private readonly log: EventLog,
    private readonly checks: CheckRegistry,
    private readonly evidence: EvidenceStore,
  ) {}

  /** What was recorded by that time. Null if the server was not listed yet, or never was. */
  async at(name: string, time: string): Promise<PastListing | null> {
    const until = new Date(time).toISOString();
    return pastListing(
      name,
      (await this.events(name)).filter((event) => event.time <= until),
    );
  }

  /** Empty if the server was never listed. */
  async events(name: string): Promise<LoggedEvent[]> {
    return (await this.read(name)).map((event) => upcast(listingEvents, event));
  }

  /** Derives the badge again, as of `until` or of the last event. */
  async replay(name: string, until: string | null = null): Promise<Replayed> {
    const history = await this.read(name);
    if (history.length === 0) throw new NotFoundError(`No server named ${name} is listed`);
    const past = history.filter(({ time }) => until === null || time <= until);
    const policies = await this.policies();
    return replay(name, past, { checks: this.checks, evidence: cached(this.evidence), policies });
  }

  async policies(): Promise<PolicyPeriod[]> {
    return policyPeriods(await this.log.readStream(POLICY_STREAM));
  }

  private read(name: string): Promise<RecordedEvent[]> {
    return this.log.readStream(streamName(listingStream, name));
  }
}
