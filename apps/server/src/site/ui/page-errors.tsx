import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { VNode } from 'preact';
import { ConflictError, InputError, Logger, messageOf, NotFoundError, UnavailableError } from '#kernel';
import { type Text, text } from '#verification/core';
import { Page } from './page.js';
import { Pages } from './pages.js';
import { Stranger } from './stranger.js';
import { useT } from './visit.js';

const OUR_FAULT = text('Something went wrong on our side', 'Algo ha fallado por nuestra parte');
const REFUSED = text('We could not use that request', 'No pudimos atender esa petición');
const HEADINGS: Record<number, Text> = {
  401: text('Sign in first', 'Inicia sesión primero'),
  403: text('That is not allowed', 'Eso no está permitido'),
  404: text('Not found', 'No encontrado'),
  409: text('That cannot be done now', 'Eso no se puede hacer ahora'),
  429: text('Too many requests: try again later', 'Demasiadas peticiones: inténtalo más tarde'),
  503: text('Not available just now: try again soon', 'No disponible ahora: inténtalo en un momento'),
};

/** Put `@UseFilters(PageErrors)` on a controller of pages, and its errors are pages too. */
@Catch()
export class PageErrors implements ExceptionFilter {
  constructor(
    private readonly pages: Pages,
    private readonly logger: Logger,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const status = statusOf(error);
    if (status === 500) this.logger.error({ err: error }, 'A page failed');
    const detail = status < 500 ? messageOf(error) : undefined;
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    this.pages.send(reply, <ErrorPage status={status} detail={detail} />, status);
  }
}

export function ErrorPage({ status, detail }: { status: number; detail?: string }): VNode {
  const t = useT();
  const heading = t(HEADINGS[status] ?? (status < 500 ? REFUSED : OUR_FAULT));
  return (
    <Page title={heading} narrow unlisted>
      <p class="eyebrow">Error {status}</p>
      <h1>{heading}</h1>
      {detail && (
        <p class="lede">
          <Stranger text={detail} />
        </p>
      )}
      <p>
        <a href="/">{t('Back to the directory', 'Volver al directorio')}</a>
      </p>
    </Page>
  );
}

function statusOf(error: unknown): number {
  if (error instanceof NotFoundError) return 404;
  if (error instanceof InputError) return 400;
  if (error instanceof ConflictError) return 409;
  if (error instanceof UnavailableError) return 503;
  return error instanceof HttpException ? error.getStatus() : 500;
}
