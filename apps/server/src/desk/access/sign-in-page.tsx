import { type ArgumentsHost, Catch, type ExceptionFilter, UnauthorizedException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { VNode } from 'preact';
import { Notice, Page, Pages, useT } from '../../site/ui/index.js';

export function SignInPage({ next, refused }: { next?: string; refused?: boolean }): VNode {
  const t = useT();
  const title = t('Staff sign-in', 'Acceso del equipo');
  return (
    <Page title={title} narrow unlisted>
      <h1>{title}</h1>
      {refused && <Notice tone="bad">{t('That token is not valid.', 'Ese token no es válido.')}</Notice>}
      <form class="card" method="post" action="/desk/sign-in">
        <input type="hidden" name="next" value={next} />
        <div class="field">
          <label for="token">Token</label>
          <input id="token" name="token" type="password" autocomplete="current-password" required />
          <span class="hint">
            {t('The operator makes one with', 'Quien opera el sitio lo crea con')}{' '}
            <code>sello staff add</code>.
          </span>
        </div>
        <button>{t('Sign in', 'Entrar')}</button>
      </form>
    </Page>
  );
}

/** Answers a stranger with the sign-in form, which leads back to the page. List it after `PageErrors`. */
@Catch(UnauthorizedException)
export class AskToSignIn implements ExceptionFilter {
  constructor(private readonly pages: Pages) {}

  catch(_error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const { method, url } = reply.request;
    void reply.header('www-authenticate', 'Bearer');
    this.pages.send(reply, <SignInPage next={method === 'GET' ? url : undefined} />, 401);
  }
}
