import { Body, Controller, Get, Param, Post, Res, UseFilters } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Clock, InputError, NotFoundError } from '#kernel';
import {
  CaseFiles,
  causeOf,
  messageSchema,
  OpenCase,
  ResolveCase,
  rulingRequestSchema,
  Staff,
  timeSchema,
  WorkOnCase,
} from '#support';
import { CheckRegistry } from '#verification/core';
import { Allow } from '../../http/access.js';
import { PageErrors, Pages } from '../../site/ui/index.js';
import { CurrentStaff, type SignedIn } from '../access/credentials.js';
import { AskToSignIn } from '../access/sign-in-page.js';
import { mailedCaseSchema } from '../api/schemas.js';
import { parseForm, type Refusal, refusalOf } from '../forms.js';
import { Writer } from '../writer.js';
import { CasePage } from './case-page.js';
import { NewCasePage } from './new-case-page.js';
import { PreviewPage } from './ruling-form.js';

/** A browser sends a date and a time to the minute, with no zone. The desk works in UTC. */
const minuteSchema = z
  .string()
  .transform((minute) => `${minute}:00Z`)
  .pipe(timeSchema);

const rulingForm = rulingRequestSchema.extend({
  findingIds: z.preprocess((ticked) => [ticked].flat(), rulingRequestSchema.shape.findingIds).default([]),
  expiresAt: minuteSchema.optional(),
  rulingsSeen: z.coerce.number().int(),
});

const workForm = z.discriminatedUnion('type', [
  z.object({ type: z.literal('assign'), assignee: z.string().max(64).nullable().default(null) }),
  z.object({ type: z.enum(['note', 'reply']), message: messageSchema }),
]);

const newCaseForm = mailedCaseSchema.extend({ receivedAt: minuteSchema });

@Controller('desk')
@Allow('support')
@UseFilters(PageErrors, AskToSignIn)
export class CasePagesController {
  constructor(
    private readonly commands: CommandBus,
    private readonly writer: Writer,
    private readonly files: CaseFiles,
    private readonly roster: Staff,
    private readonly checks: CheckRegistry,
    private readonly clock: Clock,
    private readonly pages: Pages,
  ) {}

  @Get('cases/:id')
  view(@Param('id') id: string, @CurrentStaff() staff: SignedIn, @Res() reply: FastifyReply): Promise<void> {
    return this.showCase(reply, staff, id);
  }

  @Post('cases/:id')
  async work(
    @Param('id') id: string,
    @Body() body: unknown,
    @CurrentStaff() staff: SignedIn,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    try {
      await this.commands.execute(new WorkOnCase(id, parseForm(workForm, body), staff));
      void reply.redirect(`/desk/cases/${id}`, 303);
    } catch (error) {
      await this.showCase(reply, staff, id, refusalOf(error, body));
    }
  }

  @Post('cases/:id/preview')
  async preview(
    @Param('id') id: string,
    @Body() body: unknown,
    @CurrentStaff() staff: SignedIn,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    try {
      const request = parseForm(rulingForm, body);
      const preview = await this.files.preview(id, request);
      this.pages.send(reply, <PreviewPage {...{ staff, id, request, preview }} />);
    } catch (error) {
      await this.showCase(reply, staff, id, refusalOf(error, body));
    }
  }

  @Post('cases/:id/resolution')
  async resolve(
    @Param('id') id: string,
    @Body() body: unknown,
    @CurrentStaff() staff: SignedIn,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    try {
      await this.writer.execute(new ResolveCase(id, parseForm(rulingForm, body), staff));
      void reply.redirect(`/desk/cases/${id}`, 303);
    } catch (error) {
      await this.showCase(reply, staff, id, refusalOf(error, body));
    }
  }

  @Get('new-case')
  newCase(@CurrentStaff() staff: SignedIn, @Res() reply: FastifyReply): void {
    this.showNewCase(reply, staff);
  }

  @Post('new-case')
  async enter(
    @Body() body: unknown,
    @CurrentStaff() staff: SignedIn,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    try {
      const { id } = await this.commands.execute(new OpenCase(parseForm(newCaseForm, body), causeOf(staff)));
      void reply.redirect(`/desk/cases/${id}`, 303);
    } catch (error) {
      // Here an unknown server is a slip in one field, not a wrong address.
      const mendable = error instanceof NotFoundError ? new InputError(`server: ${error.message}`) : error;
      this.showNewCase(reply, staff, refusalOf(mendable, body));
    }
  }

  private async showCase(reply: FastifyReply, staff: SignedIn, id: string, refusal?: Refusal): Promise<void> {
    const file = await this.files.forStaff(id, causeOf(staff));
    const caseworkers = await this.roster.caseworkers();
    this.pages.send(
      reply,
      <CasePage {...{ staff, file, caseworkers, refusal }} now={this.clock.now()} />,
      refusal?.status,
    );
  }

  private showNewCase(reply: FastifyReply, staff: SignedIn, refusal?: Refusal): void {
    const checkIds = this.checks.current().map(({ id }) => id);
    this.pages.send(reply, <NewCasePage {...{ staff, checkIds, refusal }} />, refusal?.status);
  }
}
