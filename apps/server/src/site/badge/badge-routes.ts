import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Directory } from '#directory';
import { NotFoundError, Operator } from '#kernel';
import type { Language, Mark } from '#verification/core';
import { problemOf, sendProblem } from '../../http/problem.js';
import { languageParameter } from '../../http/query.js';
import type { RouteDoc } from '../../http/route-config.js';
import { type Badge, type BadgeFormat, renderBadges, shieldSchema } from './badges.js';

type BadgeRequest = FastifyRequest<{ Params: { '*': string }; Querystring: { lang?: unknown } }>;

const DOC: RouteDoc = {
  summary: 'A server’s badge: end its name with .svg for the image, or .json for this shields.io endpoint',
  query: z.object({ lang: languageParameter }),
  response: shieldSchema,
};

/** Badges are the busiest route, so they bypass Nest's controllers and go straight on Fastify. */
@Injectable()
export class BadgeRoutes implements OnModuleInit {
  private readonly badges: Record<BadgeFormat, Record<Language, Record<Mark, Badge>>>;

  constructor(
    private readonly http: HttpAdapterHost<FastifyAdapter>,
    private readonly directory: Directory,
    operator: Operator,
  ) {
    const label = operator.simulated ? 'Sello (demo)' : 'Sello';
    this.badges = {
      svg: { en: renderBadges(label, 'svg', 'en'), es: renderBadges(label, 'svg', 'es') },
      json: { en: renderBadges(label, 'json', 'en'), es: renderBadges(label, 'json', 'es') },
    };
  }

  onModuleInit(): void {
    const fastify = this.http.httpAdapter.getInstance();
    fastify.get('/badge/*', { config: { doc: DOC } }, (request: BadgeRequest, reply) =>
      this.answer(request, reply),
    );
  }

  private answer(request: BadgeRequest, reply: FastifyReply): void {
    const file = request.params['*'];
    const dot = file.lastIndexOf('.');
    const format = file.slice(dot + 1);
    if (dot < 0 || (format !== 'svg' && format !== 'json'))
      return refuse(reply, 'A badge’s address ends in .svg or .json');
    const name = file.slice(0, dot);
    const mark = this.directory.glance(name)?.mark;
    if (!mark) return refuse(reply, `No server named "${name}" is listed`);

    const { body, headers } = this.badges[format][request.query.lang === 'es' ? 'es' : 'en'][mark];
    void reply.headers(headers);
    if (request.headers['if-none-match']?.includes(headers.etag)) void reply.status(304).send();
    else void reply.send(body);
  }
}

function refuse(reply: FastifyReply, why: string): void {
  void sendProblem(reply.header('cache-control', 'no-cache'), problemOf(new NotFoundError(why)));
}
