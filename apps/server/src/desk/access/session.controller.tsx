import { Body, Controller, ForbiddenException, Post, Req, Res, UseFilters } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Operator } from '#kernel';
import { causeOf, SESSION_MS, Staff } from '#support';
import { Allow } from '../../http/access.js';
import { Limited } from '../../http/route-config.js';
import { PageErrors, Pages } from '../../site/ui/index.js';
import { CurrentStaff, SESSION_COOKIE, type SignedIn } from './credentials.js';
import { AskToSignIn, SignInPage } from './sign-in-page.js';

const signInForm = z.object({
  token: z.string().trim().max(200),
  /** Only ever a page of the desk, so that a link cannot send staff elsewhere. */
  next: z
    .string()
    .regex(/^\/desk[/?][\x21-\x7e]{0,4000}$/)
    .catch('/desk'),
});

@Controller('desk')
@UseFilters(PageErrors, AskToSignIn)
export class SessionController {
  constructor(
    private readonly staff: Staff,
    private readonly pages: Pages,
    private readonly operator: Operator,
  ) {}

  @Post('sign-in')
  @Allow('public')
  @Limited(120)
  async signIn(
    @Body({ schema: signInForm }) { token, next }: z.infer<typeof signInForm>,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    if (isFromElsewhere(request)) throw new ForbiddenException('Sign in from this site’s own page');
    const secret = await this.staff.signIn(token);
    if (secret === null) {
      this.pages.send(reply, <SignInPage next={next} refused />, 401);
      return;
    }
    const secure = request.protocol === 'https' || this.operator.publicUrl.startsWith('https:');
    void reply
      .setCookie(SESSION_COOKIE, secret, {
        path: '/',
        httpOnly: true,
        sameSite: 'lax',
        secure,
        maxAge: SESSION_MS / 1000,
      })
      .redirect(next, 303);
  }

  @Post('sign-out')
  @Allow('support', 'auditor', 'compliance')
  async signOut(
    @CurrentStaff() staff: SignedIn,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const secret = request.cookies[SESSION_COOKIE];
    if (secret !== undefined) await this.staff.signOut(secret, causeOf(staff));
    void reply.clearCookie(SESSION_COOKIE, { path: '/' }).redirect('/desk', 303);
  }
}

/** There is no session yet to bind a CSRF token to, so this rests on what the browser says of the form's page. */
function isFromElsewhere({ headers, host }: FastifyRequest): boolean {
  const site = headers['sec-fetch-site'];
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  return headers.origin !== undefined && URL.parse(headers.origin)?.host !== host;
}
