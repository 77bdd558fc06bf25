import { Controller, Get, Res, UseFilters } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Directory } from '#directory';
import { CheckRegistry } from '#verification/core';
import { Allow } from '../../http/access.js';
import { PageErrors, Pages } from '../ui/index.js';
import { CreditsPage } from './credits-page.js';
import { GuidePage } from './guide-page.js';
import { MethodologyPage } from './methodology-page.js';
import { PolicyPage } from './policy-page.js';

@Allow('public')
@UseFilters(PageErrors)
@Controller()
export class AboutController {
  constructor(
    private readonly directory: Directory,
    private readonly checks: CheckRegistry,
    private readonly pages: Pages,
  ) {}

  @Get('methodology')
  methodology(@Res() reply: FastifyReply): void {
    const policy = this.directory.policy();
    const checks = policy.checks.map((line) => ({ line, check: this.checks.find(line.id) }));
    const { probeFailures } = this.directory.stats();
    this.pages.send(reply, <MethodologyPage policy={policy} checks={checks} probeFailures={probeFailures} />);
  }

  @Get('policy')
  policy(@Res() reply: FastifyReply): void {
    this.pages.send(reply, <PolicyPage policy={this.directory.policy()} />);
  }

  @Get('guide')
  guide(@Res() reply: FastifyReply): void {
    this.pages.send(reply, <GuidePage />);
  }

  @Get('credits')
  credits(@Res() reply: FastifyReply): void {
    this.pages.send(reply, <CreditsPage />);
  }
}
