import {
  Controller,
  Get,
  Header,
  HttpCode,
  Options,
  Param,
  Query,
  Req,
  UnprocessableEntityException,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import {
  type Scope,
  Subregistry,
  type SubregistryPage,
  subregistryPageSchema,
  type SubregistryRow,
  subregistryRowSchema,
} from '#directory';
import { describeIssues, InputError, parseInput } from '#kernel';
import { Allow } from '../http/access.js';
import { optionalParameter } from '../http/query.js';
import { Documented } from '../http/route-config.js';

const DEFAULT_LIMIT = 30;
const VERIFIED_BASE = '/verified';
/** Editors read a registry from web views, and the data is public. */
const ANY_ORIGIN = Header('access-control-allow-origin', '*');

const deletedQuery = z.object({ include_deleted: optionalParameter(z.stringbool()) });
const listQuery = deletedQuery.extend({
  limit: optionalParameter(z.coerce.number().int().min(1).max(100)),
  cursor: optionalParameter(z.string().max(1000)),
  search: optionalParameter(z.string().max(1000)),
  version: optionalParameter(z.string().max(1000)),
  updated_since: optionalParameter(z.string().describe('RFC 3339')),
});
const timeSchema = z.iso
  .datetime({ offset: true, error: 'use RFC 3339, such as 2026-08-07T13:15:04Z' })
  .optional();

@Controller(['v0.1/servers', `${VERIFIED_BASE}/v0.1/servers`])
@Allow('public')
export class SubregistryController {
  constructor(private readonly subregistry: Subregistry) {}

  @Get()
  @ANY_ORIGIN
  @Documented({
    summary: 'Servers as the MCP Registry lists them, with verdicts',
    query: listQuery,
    response: subregistryPageSchema,
  })
  list(@Req() request: FastifyRequest, @Query() given: unknown): SubregistryPage {
    const { limit = DEFAULT_LIMIT, cursor, search, version, ...query } = parseQuery(listQuery, given);
    const updatedSince = parseInput(timeSchema, query.updated_since, 'updated_since');
    if (updatedSince !== undefined && query.include_deleted === false)
      throw new InputError('include_deleted cannot be false with updated_since, which must report deletions');
    const includeDeleted = query.include_deleted ?? updatedSince !== undefined;
    return this.subregistry.page(
      scopeOf(request),
      { search, version, updatedSince, includeDeleted },
      limit,
      cursor,
    );
  }

  @Get(':name/versions')
  @ANY_ORIGIN
  @Documented({
    summary: 'Every recorded version of a server',
    query: deletedQuery,
    response: subregistryPageSchema,
  })
  versions(
    @Req() request: FastifyRequest,
    @Param('name') name: string,
    @Query() given: unknown,
  ): SubregistryPage {
    return this.subregistry.versions(scopeOf(request), name, includesDeleted(given));
  }

  @Get(':name/versions/:version')
  @ANY_ORIGIN
  @Documented({
    summary: 'One version of a server, or "latest"',
    query: deletedQuery,
    response: subregistryRowSchema,
  })
  version(
    @Req() request: FastifyRequest,
    @Param('name') name: string,
    @Param('version') version: string,
    @Query() given: unknown,
  ): SubregistryRow {
    return this.subregistry.version(scopeOf(request), name, version, includesDeleted(given));
  }

  @Options(['', ':name/versions', ':name/versions/:version'])
  @HttpCode(204)
  @ANY_ORIGIN
  @Header('access-control-allow-methods', 'GET, OPTIONS')
  @Header('access-control-allow-headers', 'Authorization, *')
  @Documented({ summary: 'CORS preflight', status: 204 })
  preflight(): void {
    // The headers are the whole answer.
  }
}

function scopeOf(request: FastifyRequest): Scope {
  return request.routeOptions.url?.startsWith(VERIFIED_BASE) ? 'verified' : 'all';
}

function includesDeleted(given: unknown): boolean {
  return parseQuery(deletedQuery, given).include_deleted ?? false;
}

/** The registry answers 422, not 400, for a parameter of the wrong type or range. */
function parseQuery<T>(schema: z.ZodType<T>, given: unknown): T {
  const parsed = schema.safeParse(given);
  if (!parsed.success) throw new UnprocessableEntityException(describeIssues(parsed.error));
  return parsed.data;
}
