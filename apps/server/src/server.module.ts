import { type DynamicModule, Module, StandardSchemaValidationPipe } from '@nestjs/common';
import { APP_FILTER, APP_PIPE } from '@nestjs/core';
import { describeIssues, InputError } from '#kernel';
import type { Role } from '#runtime';
import { ApiModule } from './api/api.module.js';
import { HealthController } from './api/health.controller.js';
import { AuditRoutesModule } from './audit/audit.module.js';
import { DeskModule } from './desk/desk.module.js';
import { ProblemFilter } from './http/problem.js';
import { IntakeRoutesModule } from './intake/intake.module.js';
import { IntegrationsModule } from './integrations/integrations.module.js';
import { OperationsModule } from './operations/operations.module.js';
import { SiteModule } from './site/site.module.js';

const WEB = [ApiModule, SiteModule, DeskModule, AuditRoutesModule, IntakeRoutesModule, IntegrationsModule];

const validation = new StandardSchemaValidationPipe({
  exceptionFactory: (issues) => new InputError(describeIssues({ issues })),
});

@Module({
  imports: [OperationsModule],
  controllers: [HealthController],
  providers: [
    { provide: APP_FILTER, useClass: ProblemFilter },
    { provide: APP_PIPE, useValue: validation },
  ],
})
export class ServerModule {
  /** A worker answers only for its health and metrics. */
  static around(runtime: DynamicModule, role: Role): DynamicModule {
    return { module: ServerModule, imports: [runtime, ...(role === 'worker' ? [] : WEB)] };
  }
}
