import { Module } from '@nestjs/common';
import { AssetsController } from './assets.controller.js';
import { Assets } from './assets.js';
import { Pages } from './pages.js';

/** Import it into any module whose controllers send pages. */
@Module({ controllers: [AssetsController], providers: [Assets, Pages], exports: [Pages] })
export class UiModule {}
