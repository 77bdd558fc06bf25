import { Module } from '@nestjs/common';
import { UiModule } from '../site/ui/index.js';
import { RequestsController } from './requests.controller.js';

@Module({ imports: [UiModule], controllers: [RequestsController] })
export class IntakeRoutesModule {}
