import { z } from 'zod';
import type { Bookmarks } from '#kernel';
import { jsonData, type RawStreams } from './connection/raw-streams.js';

const bookmarkSchema = z.object({ value: z.string() });

/** A stream for each bookmark, of which the server keeps the last event. */
export class StreamBookmarks implements Bookmarks {
  private readonly capped = new Set<string>();

  constructor(
    private readonly streams: RawStreams,
    private readonly prefix: string,
  ) {}

  async get(name: string): Promise<string | null> {
    const event = await this.streams.last(this.prefix + name);
    return event && bookmarkSchema.parse(event.data).value;
  }

  async set(name: string, value: string): Promise<void> {
    const stream = this.prefix + name;
    if (!this.capped.has(name)) {
      await this.streams.keepOnlyLast(stream);
      this.capped.add(name);
    }
    await this.streams.appendAtLeastOnce(stream, [jsonData('BookmarkMoved', { value })]);
  }
}
