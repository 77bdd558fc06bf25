import { type ArgumentsHost, Catch, NotFoundException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Logger } from '#kernel';
import { ProblemFilter } from '../http/problem.js';
import { ErrorPage, Pages } from './ui/index.js';

/** Where no route matches, a browser gets the site's page and any other client a problem document. */
@Catch(NotFoundException)
export class UnmatchedUrl extends ProblemFilter {
  constructor(
    private readonly pages: Pages,
    logger: Logger,
  ) {
    super(logger);
  }

  override catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const { is404, headers } = reply.request;
    if (is404 && headers.accept?.includes('text/html'))
      this.pages.send(reply, <ErrorPage status={404} />, 404);
    else super.catch(error, host);
  }
}
