import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { AboutController } from './about/about.controller.js';
import { BadgeRoutes } from './badge/badge-routes.js';
import { HomeController } from './home/home.controller.js';
import { ServerController } from './server/server.controller.js';
import { UiModule } from './ui/index.js';
import { UnmatchedUrl } from './unmatched-url.js';

@Module({
  imports: [UiModule],
  controllers: [HomeController, ServerController, AboutController],
  providers: [BadgeRoutes, { provide: APP_FILTER, useClass: UnmatchedUrl }],
})
export class SiteModule {}
