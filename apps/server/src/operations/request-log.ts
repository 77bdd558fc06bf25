import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Logger } from '#kernel';

/** Gives every reply its correlation id, and logs the requests that someone may later ask about. */
@Injectable()
export class RequestLog implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost<FastifyAdapter>,
    private readonly logger: Logger,
  ) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance();
    fastify.addHook('onRequest', (request, reply, done) => {
      reply.header('x-request-id', request.id);
      done();
    });
    fastify.addHook('onResponse', (request, reply, done) => {
      if (isWorthLogging(request, reply)) this.log(request, reply);
      done();
    });
  }

  /** The route's pattern and never the URL, which may hold a private link's token. */
  private log({ id, method, routeOptions }: FastifyRequest, { statusCode, elapsedTime }: FastifyReply): void {
    const route = routeOptions.url ?? null;
    this.logger.info(
      { correlationId: id, method, route, status: statusCode, ms: Math.round(elapsedTime) },
      'Answered a request',
    );
  }
}

/** Writes, failures and reads with a token. A line for each badge would cost more than the badge. */
function isWorthLogging({ method, headers }: FastifyRequest, { statusCode }: FastifyReply): boolean {
  return (method !== 'GET' && method !== 'HEAD') || statusCode >= 400 || headers.authorization !== undefined;
}
