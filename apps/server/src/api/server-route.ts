import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { ListingHistory, untilSchema } from '#audit';
import { Directory, publisherOf, type ServerView, serverViewOf, serverViewSchema } from '#directory';
import { NotFoundError, parseInput } from '#kernel';
import type { Language } from '#verification/core';
import { languageParameter, optionalParameter } from '../http/query.js';
import type { RouteDoc } from '../http/route-config.js';

type ServerRequest = FastifyRequest<{ Params: { name: string } }>;

const CACHE_BYTES = 32 * 1024 * 1024;

const querySchema = z.object({ lang: languageParameter, at: optionalParameter(untilSchema) });

const doc: RouteDoc = {
  summary: 'A server, its mark and the report behind it, now or `at` an earlier time',
  query: querySchema,
  response: serverViewSchema,
};

/** One listing as JSON. It is a busy route, so it goes straight on Fastify and keeps what it has rendered. */
@Injectable()
export class ServerRoute implements OnModuleInit {
  private readonly rendered = new LRUCache<string, Buffer>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (body) => body.length,
  });

  constructor(
    private readonly http: HttpAdapterHost<FastifyAdapter>,
    private readonly directory: Directory,
    private readonly history: ListingHistory,
  ) {}

  onModuleInit(): void {
    const fastify = this.http.httpAdapter.getInstance();
    fastify.get('/api/v1/servers/:name', { config: { doc } }, (request: ServerRequest, reply) =>
      this.answer(request, reply),
    );
  }

  private answer({ params, query }: ServerRequest, reply: FastifyReply): Promise<ServerView> | undefined {
    const { lang, at } = parseInput(querySchema, query, 'Bad query');
    if (at !== undefined) return this.serverAt(params.name, at, lang);
    void reply.type('application/json; charset=utf-8').send(this.serverNow(params.name, lang));
    return undefined;
  }

  /** The key holds all that the answer depends on, so nothing stale is ever served. */
  private serverNow(name: string, language: Language): Buffer {
    const glance = this.directory.glance(name);
    const key = `${language} ${glance?.revision ?? ''} ${glance?.mark ?? ''} ${glance?.category ?? ''} ${name}`;
    let body = this.rendered.get(key);
    if (!body) {
      const entry = this.directory.require(name);
      body = Buffer.from(JSON.stringify(serverViewOf(entry, this.directory.currentRun(entry), language)));
      if (entry.revision === glance?.revision) this.rendered.set(key, body);
    }
    return body;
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
