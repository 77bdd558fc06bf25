import { Module } from '@nestjs/common';
import { AboutController } from './about/about.controller.js';
import { BadgeRoutes } from './badge/badge-routes.js';
import { HomeController } from './home/home.controller.js';
import { ServerController } from './server/server.controller.js';
import { UiModule } from './ui/index.js';

@Module({
  imports: [UiModule],
  controllers: [HomeController, ServerController, AboutController],
  providers: [BadgeRoutes],
})
export class SiteModule {}
