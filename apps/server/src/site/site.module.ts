import { Module } from '@nestjs/common';
import { UiModule } from './ui/index.js';

@Module({ imports: [UiModule] })
export class SiteModule {}
