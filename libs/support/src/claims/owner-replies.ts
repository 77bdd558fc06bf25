import { Injectable } from '@nestjs/common';
import { defer, firstValueFrom, of, timeout } from 'rxjs';
import { UnavailableError } from '#kernel';
import type { Ownership, SealedReply } from '#verification/core';
import { People } from '../people/people.js';
import { Desk } from '../read/desk.js';

export type OwnerReply = Omit<SealedReply, 'sealed'> & { message: string };

const PATIENCE_MS = 1000;

/** Owners' replies, for public pages. Their keys are in the store, and a page does not wait for a store that is down. */
@Injectable()
export class OwnerReplies {
  constructor(
    private readonly people: People,
    private readonly desk: Desk,
  ) {}

  async of({ replies }: Ownership): Promise<OwnerReply[]> {
    if (replies.length === 0) return [];
    const opened = defer(() => Promise.all(replies.map((reply) => this.open(reply))));
    return (await firstValueFrom(opened.pipe(timeout({ first: PATIENCE_MS, with: () => of([]) })))).flat();
  }

  private async open({ sealed, ...reply }: SealedReply): Promise<OwnerReply[]> {
    try {
      const claim = this.desk.claim(reply.ownerId);
      const key = claim && (await this.people.keyOf(claim.personId));
      return key ? [{ ...reply, message: key.open(sealed) }] : [];
    } catch (error) {
      if (error instanceof UnavailableError) return [];
      throw error;
    }
  }
}
