import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { VNode } from 'preact';
import { Logger, messageOf } from '#kernel';
import { type Text, text } from '#verification/core';
import { problemOf } from '../../http/problem.js';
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
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const { status, detail } = problemOf(error);
    if (status === 500) {
      const { id, routeOptions } = reply.request;
      const fields = { correlationId: id, route: routeOptions.url, cause: messageOf(error) };
      this.logger.error({ ...fields, stack: (error as Error).stack }, 'A page failed');
    }
    this.pages.send(reply, <ErrorPage status={status} detail={status < 500 ? detail : undefined} />, status);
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
