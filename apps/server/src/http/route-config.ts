import { RouteConfig } from '@nestjs/platform-fastify';
import type { z } from 'zod';
import { HOUR } from '#kernel';

/** A route's entry in /openapi.json. A route added straight to Fastify gives it as `config.doc`. */
export interface RouteDoc {
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  response?: z.ZodType;
  /** 200 unless given. */
  status?: number;
  /** JSON unless given. */
  contentType?: string;
  /** True if it needs a staff token. */
  staff?: boolean;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    doc?: RouteDoc;
  }
}

export function Documented(doc: RouteDoc): MethodDecorator {
  return configure({ doc });
}

/** Lets each visitor use a route this many times an hour. */
export function Limited(perHour: number): MethodDecorator {
  return configure({ rateLimit: { max: perHour, timeWindow: HOUR } });
}

const configs = new WeakMap<object, object>();

/** Nest keeps one config for a route, so each decorator adds to what the others gave. */
function configure(part: object): MethodDecorator {
  return (target, key, descriptor) => {
    const handler = descriptor.value as object;
    const config = { ...configs.get(handler), ...part };
    configs.set(handler, config);
    RouteConfig(config)(target, key, descriptor);
  };
}
