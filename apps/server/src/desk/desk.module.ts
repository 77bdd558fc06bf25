import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { UiModule } from '../site/ui/index.js';
import { AccessGuard } from './access/access.guard.js';
import { Credentials } from './access/credentials.js';
import { SessionController } from './access/session.controller.js';
import { CasesController } from './api/cases.controller.js';
import { ListingsController } from './api/listings.controller.js';
import { OutboxController } from './api/outbox.controller.js';
import { PrivacyController } from './api/privacy.controller.js';
import { ReporterController } from './api/reporter.controller.js';
import { Writer } from './writer.js';

const API = [CasesController, ListingsController, OutboxController, PrivacyController, ReporterController];

@Module({
  imports: [UiModule],
  controllers: [...API, SessionController],
  providers: [{ provide: APP_GUARD, useClass: AccessGuard }, Credentials, Writer],
})
export class DeskModule {}
