import { Module } from '@nestjs/common';
import { MetricsController } from './metrics.controller.js';
import { Metrics } from './metrics.js';
import { Readings } from './readings.js';
import { RequestLog } from './request-log.js';

@Module({ controllers: [MetricsController], providers: [Metrics, Readings, RequestLog] })
export class OperationsModule {}
