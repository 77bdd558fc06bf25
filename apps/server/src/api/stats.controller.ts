import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { Directory, type Stats } from '#directory';
import { Allow } from '../http/access.js';
import { Documented } from '../http/route-config.js';

const counts = z.record(z.string(), z.int());
const statsSchema = z.object({
  servers: z.int(),
  verified: z.int(),
  marks: counts,
  categories: counts,
  probes: counts,
  probeFailures: counts,
});

@Controller('api/v1/stats')
@Allow('public')
export class StatsController {
  constructor(private readonly directory: Directory) {}

  @Get()
  @Documented({ summary: 'Totals, and live counts of why probes fail', response: statsSchema })
  stats(): Stats {
    return this.directory.stats();
  }
}
