import { Controller, Get, Header } from '@nestjs/common';
import { Allow } from '../http/access.js';
import { Documented } from '../http/route-config.js';
import { Metrics } from './metrics.js';

@Controller()
@Allow('public')
export class MetricsController {
  constructor(private readonly metrics: Metrics) {}

  @Get('metrics')
  @Header('content-type', 'text/plain; version=0.0.4; charset=utf-8')
  @Header('cache-control', 'no-store')
  @Documented({ summary: 'This node’s metrics, for Prometheus', contentType: 'text/plain' })
  scrape(): Promise<string> {
    return this.metrics.scrape();
  }
}
