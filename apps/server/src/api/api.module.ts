import { Module } from '@nestjs/common';
import { EvidenceController } from './evidence.controller.js';
import { ServerRoute } from './server-route.js';
import { ServersController } from './servers.controller.js';
import { StatsController } from './stats.controller.js';

@Module({ controllers: [ServersController, EvidenceController, StatsController], providers: [ServerRoute] })
export class ApiModule {}
