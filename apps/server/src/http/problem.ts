import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { ConflictError, InputError, Logger, messageOf, NotFoundError, UnavailableError } from '#kernel';

/** RFC 9457. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
});
export type Problem = z.infer<typeof problemSchema>;

/** What a client may be told about an error. Our own faults and paths stay in the log. */
export function problemOf(error: unknown): Problem {
  const status = statusOf(error);
  const hidden: Record<number, string> = {
    500: 'Something went wrong on our side',
    503: 'Sello cannot reach its event store or a source just now. Try again shortly',
  };
  const detail = error instanceof HttpException ? error.message : (hidden[status] ?? messageOf(error));
  return { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail };
}

export function sendProblem(reply: FastifyReply, problem: Problem): FastifyReply {
  if (problem.status === 503) reply.header('retry-after', '5');
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  return reply.status(problem.status).type('application/problem+json').send(JSON.stringify(problem));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly logger: Logger) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const problem = problemOf(error);
    // The route's pattern, not its URL, which may hold a private link's token.
    const fields = {
      correlationId: reply.request.id,
      route: reply.request.routeOptions.url,
      cause: messageOf(error),
    };
    if (problem.status === 500)
      this.logger.error({ ...fields, stack: (error as Error).stack }, 'A request failed');
    if (problem.status === 503) this.logger.warn(fields, 'A request could not be served');
    if (reply.raw.headersSent) reply.raw.destroy();
    else sendProblem(reply, problem);
  }
}

function statusOf(error: unknown): number {
  if (error instanceof NotFoundError) return 404;
  if (error instanceof InputError) return 400;
  if (error instanceof ConflictError) return 409;
  if (error instanceof UnavailableError) return 503;
  if (error instanceof HttpException) return error.getStatus();
  // Fastify's own refusals: a body too large, a rate limit.
  const { statusCode } = Object(error) as { statusCode?: unknown };
  return typeof statusCode === 'number' && statusCode >= 400 && statusCode < 500 ? statusCode : 500;
}
