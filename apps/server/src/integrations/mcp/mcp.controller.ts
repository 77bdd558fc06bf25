import { Controller, Delete, Get, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Directory } from '#directory';
import { Logger, Operator } from '#kernel';
import { Allow } from '../../http/access.js';
import { Documented, Limited } from '../../http/route-config.js';

/** The rate limit counts requests, so a batch must not be a way round it. */
const MAX_BATCH = 10;
const SERVER_ERROR = -32000;
const LOOPBACK = /^(localhost|\[?::1\]?|(::ffff:)?127(\.\d+){3})$/;

@Controller('mcp')
@Allow('public')
export class McpController {
  constructor(
    private readonly directory: Directory,
    private readonly operator: Operator,
    private readonly logger: Logger,
  ) {}

  @Post()
  @Limited(20_000)
  @Documented({ summary: 'Sello as a read-only MCP server, over Streamable HTTP' })
  async post(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<FastifyReply> {
    const foreign = foreignHeader(request, new URL(this.operator.publicUrl));
    if (foreign)
      return refuse(
        reply,
        403,
        `This ${foreign} is not allowed. The operator names the site in SELLO_PUBLIC_URL`,
      );
    if (Array.isArray(request.body) && request.body.length > MAX_BATCH)
      return refuse(reply, 400, `A batch holds at most ${MAX_BATCH} messages`);
    const { exchange } = await import('./exchange.js');
    const { directory, operator, logger } = this;
    const response = await exchange({ directory, operator, logger }, request);
    const body = await response.text();
    return reply
      .status(response.status)
      .headers(Object.fromEntries(response.headers))
      .send(body || undefined);
  }

  @Get()
  @Documented({ summary: 'Refused: the MCP server has no stream of its own', status: 405 })
  stream(@Res() reply: FastifyReply): void {
    refuse(reply.header('allow', 'POST'), 405, 'This server sends nothing unasked. Use POST');
  }

  @Delete()
  @Documented({ summary: 'Refused: the MCP server has no sessions', status: 405 })
  endSession(@Res() reply: FastifyReply): void {
    refuse(reply.header('allow', 'POST'), 405, 'This server keeps no sessions');
  }
}

/** Keeps other sites' pages out, even when DNS rebinding has pointed their name at this machine. */
function foreignHeader({ headers, socket }: FastifyRequest, site: URL): 'Origin' | 'Host' | null {
  const { origin, host = '' } = headers;
  if (origin !== undefined && origin !== site.origin && !isLoopback(origin)) return 'Origin';
  const isLocalSite = LOOPBACK.test(site.hostname) && LOOPBACK.test(socket.localAddress ?? '');
  return isLocalSite && !isLoopback(`http://${host}`) ? 'Host' : null;
}

function isLoopback(url: string): boolean {
  return LOOPBACK.test(URL.parse(url)?.hostname ?? '');
}

function refuse(reply: FastifyReply, status: number, message: string): FastifyReply {
  return reply.status(status).send({ jsonrpc: '2.0', id: null, error: { code: SERVER_ERROR, message } });
}
