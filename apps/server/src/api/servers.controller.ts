import { Controller, Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { ListingHistory, untilSchema } from '#audit';
import {
  Directory,
  publisherOf,
  type ServerSummary,
  serverSummaryOf,
  serverSummarySchema,
  type ServerView,
  serverViewOf,
  serverViewSchema,
} from '#directory';
import { NotFoundError } from '#kernel';
import { type Language, type Report, reportOf, reportSchema } from '#verification/core';
import { Allow } from '../http/access.js';
import { languageParameter, optionalParameter } from '../http/query.js';
import { Documented } from '../http/route-config.js';

const searchQuery = z.object({
  q: optionalParameter(z.string().max(300)),
  verified: optionalParameter(z.stringbool()),
  category: optionalParameter(z.string().max(64)),
  limit: optionalParameter(z.coerce.number().int().min(1).max(1000)),
  cursor: optionalParameter(z.string().max(64)),
});
const languageQuery = z.object({ lang: languageParameter });
const serverQuery = languageQuery.extend({ at: optionalParameter(untilSchema) });

interface List<Item> {
  items: Item[];
  nextCursor: string | null;
}

function listOf(item: z.ZodType): z.ZodType {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

@Controller('api/v1/servers')
@Allow('public')
export class ServersController {
  constructor(
    private readonly directory: Directory,
    private readonly history: ListingHistory,
  ) {}

  @Get()
  @Documented({ summary: 'Search the directory', query: searchQuery, response: listOf(serverSummarySchema) })
  search(@Query({ schema: searchQuery }) query: z.infer<typeof searchQuery>): List<ServerSummary> {
    const { items, nextCursor } = this.directory.search(query);
    return { items: items.map(serverSummaryOf), nextCursor };
  }

  @Get(':name')
  @Documented({
    summary: 'A server, its mark and the report behind it, now or `at` an earlier time',
    query: serverQuery,
    response: serverViewSchema,
  })
  server(
    @Param('name') name: string,
    @Query({ schema: serverQuery }) { lang, at }: z.infer<typeof serverQuery>,
  ): ServerView | Promise<ServerView> {
    if (at !== undefined) return this.serverAt(name, at, lang);
    const entry = this.directory.require(name);
    return serverViewOf(entry, this.directory.currentRun(entry), lang);
  }

  @Get(':name/runs')
  @Documented({
    summary: 'A server’s last ten reports, newest first',
    query: languageQuery,
    response: listOf(reportSchema),
  })
  runs(
    @Param('name') name: string,
    @Query({ schema: languageQuery }) { lang }: z.infer<typeof languageQuery>,
  ): List<Report> {
    this.directory.require(name);
    return { items: this.directory.runs(name).map((run) => reportOf(run, lang)), nextCursor: null };
  }

  /** From the log alone. A category depends on other listings too, so it is today's. */
  private async serverAt(name: string, at: string, language: Language): Promise<ServerView> {
    const past = await this.history.at(name, at);
    if (!past?.state.registration) throw new NotFoundError(`No server named ${name} was listed at ${at}`);
    const { registration, standing, latest } = past.state;
    const publisher = publisherOf(name, registration.origin, latest?.namespaceProof ?? null);
    const category = this.directory.entry(name)?.category ?? null;
    return serverViewOf({ registration, standing, category, publisher }, past.run, language);
  }
}
