import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import type { FastifyRequest } from 'fastify';
import { isObject } from '#verification/core';
import { createMcpServer, type ToolContext } from './tools.js';

const PROTOCOL_HEADERS = ['accept', 'content-type', 'mcp-protocol-version'];

/** Answers one POST with a server of its own, so that any node can answer and nothing is kept between calls. */
export async function exchange(context: ToolContext, { headers, body }: FastifyRequest): Promise<Response> {
  const request = new Request(`${context.operator.publicUrl}/mcp`, { method: 'POST' });
  for (const name of PROTOCOL_HEADERS) {
    const value = headers[name];
    if (typeof value === 'string') request.headers.set(name, value);
  }
  const server = createMcpServer(context);
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  try {
    await server.connect(transport);
    return await transport.handleRequest(request, { parsedBody: withoutCancellations(body) });
  } finally {
    await server.close();
  }
}

/** The SDK never answers a cancelled request, so a batch that cancelled its own would wait for ever. */
function withoutCancellations(body: unknown): unknown {
  if (!Array.isArray(body)) return body;
  return body.filter((message) => !isObject(message) || message.method !== 'notifications/cancelled');
}
