import type {} from '@fastify/cookie';
import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { DAY, Operator } from '#kernel';
import type { Language } from '#verification/core';
import { Assets } from './assets.js';
import { chooseLanguage, isLanguage, LANGUAGE_COOKIE } from './language.js';
import { translator, type Visit, VisitContext } from './visit.js';

@Injectable()
export class Pages {
  constructor(
    private readonly operator: Operator,
    private readonly assets: Assets,
  ) {}

  /** Answers with a page, whose outermost element is `<Page>`. A `cache-control` header that is already set stays. */
  send(reply: FastifyReply, page: VNode, status = 200): void {
    const visit = this.visitOf(reply.request);
    const html = renderToString(<VisitContext.Provider value={visit}>{page}</VisitContext.Provider>);
    this.rememberChoice(reply);
    if (!reply.hasHeader('cache-control')) void reply.header('cache-control', 'private, no-cache');
    void reply
      .status(status)
      .type('text/html; charset=utf-8')
      .headers({ 'content-language': visit.language, vary: 'Accept-Language, Cookie' })
      .send(`<!doctype html>${html}`);
  }

  private visitOf(request: FastifyRequest): Visit {
    const language = languageOf(request);
    return {
      language,
      t: translator(language),
      operator: this.operator,
      url: request.method === 'POST' ? null : URL.parse(`${this.operator.publicUrl}${request.url}`),
      stylesheet: `/assets/site.css?v=${this.assets.stylesheet.version}`,
    };
  }

  private rememberChoice(reply: FastifyReply): void {
    const choice = askedLanguage(reply.request);
    if (!isLanguage(choice)) return;
    void reply.setCookie(LANGUAGE_COOKIE, choice, {
      path: '/',
      maxAge: (365 * DAY) / 1000,
      httpOnly: true,
      sameSite: 'lax',
      secure: this.operator.publicUrl.startsWith('https:'),
    });
  }
}

export function languageOf(request: FastifyRequest): Language {
  // A request that is refused early has not had its cookies parsed.
  const cookies = request.cookies as FastifyRequest['cookies'] | null;
  return chooseLanguage({
    query: askedLanguage(request),
    cookie: cookies?.[LANGUAGE_COOKIE],
    acceptLanguage: request.headers['accept-language'],
  });
}

function askedLanguage(request: FastifyRequest): unknown {
  return (request.query as { lang?: unknown } | undefined)?.lang;
}
