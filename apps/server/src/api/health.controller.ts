import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ReadModels } from '#kernel/sqlite';
import { Allow } from '../http/access.js';
import { sendProblem } from '../http/problem.js';
import { Documented } from '../http/route-config.js';

@Controller()
@Allow('public')
export class HealthController {
  constructor(private readonly readModels: ReadModels) {}

  @Get('healthz')
  @Documented({ summary: 'Whether the process is alive' })
  health(): { status: 'ok' } {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Documented({ summary: 'Whether the read models have caught up with the log; 503, with their lag, if not' })
  ready(@Res() reply: FastifyReply): void {
    const readModels = this.readModels.all().map((model) => {
      const { name, ready, lagSeconds } = model.status();
      return { name, ready, lagSeconds };
    });
    const state = {
      ready: readModels.every(({ ready }) => ready),
      lagSeconds: Math.max(...readModels.map((each) => each.lagSeconds)),
      readModels,
    };
    if (state.ready) reply.send(state);
    else
      sendProblem(reply, {
        type: 'about:blank',
        title: 'Service Unavailable',
        status: 503,
        detail: 'The read models are behind the log',
        ...state,
      });
  }
}
