import { Injectable } from '@nestjs/common';
import { NotFoundError, Streams } from '#kernel';
import { People } from '../people/people.js';
import type { PersonKey } from '../people/person-key.js';
import { isReference } from '../secrets.js';
import { type Case, caseStream, existing } from './case-stream.js';

/** Loads cases from the log itself, so that one opened on another node is there at once. */
@Injectable()
export class Cases {
  constructor(
    private readonly streams: Streams,
    private readonly people: People,
  ) {}

  async load(id: string): Promise<Case> {
    return existing(isReference(id) ? await this.streams.load(caseStream, id) : null);
  }

  /** A wrong token is answered like a wrong reference. */
  async withToken(id: string, token: string): Promise<{ subject: Case; key: PersonKey }> {
    const subject = await this.load(id);
    const key = await this.people.keyOf(subject.personId);
    if (!key?.accepts('case', id, token)) throw new NotFoundError('There is no such case');
    return { subject, key };
  }
}
