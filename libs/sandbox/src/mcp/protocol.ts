import { randomUUID } from 'node:crypto';
import { isRecord, jsonBodyOf, type Reply, type Request } from '../http/messages.js';
import { DEFAULT_TOOLS, type EndpointSpec } from './endpoint.js';

const MODERN = '2026-07-28';
const PREFERRED = '2025-06-18';
const WITH_HANDSHAKE = ['2024-11-05', '2025-03-26', PREFERRED, '2025-11-25'];

interface Call {
  id: unknown;
  method: string;
  params: Record<string, unknown>;
}

/** Streamable HTTP with the `initialize` handshake. `sessions` holds the ids that are open. */
export function answerWithHandshake(request: Request, spec: EndpointSpec, sessions: Set<string>): Reply {
  const session = String(request.headers['mcp-session-id']);
  if (request.method === 'DELETE' && spec.sessions) return { status: sessions.delete(session) ? 200 : 404 };
  const call = callOf(request);
  if (!('method' in call)) return call;
  if (call.method === 'initialize') return initialize(call, spec, sessions);
  if (spec.sessions && !sessions.has(session)) return refusal(400, call.id, -32000, 'No valid session id');
  if (call.id === undefined) return { status: 202 };
  return answerCall(call, spec);
}

/** The 2026-07-28 revision alone: no handshake, and headers that must agree with the body. */
export function answerModern(request: Request, spec: EndpointSpec): Reply {
  const call = callOf(request);
  if (!('method' in call)) return call;
  const meta = isRecord(call.params._meta) ? call.params._meta : {};
  if (meta['io.modelcontextprotocol/protocolVersion'] !== MODERN) {
    return refusal(400, call.id, -32022, 'Unsupported protocol version', { supported: [MODERN] });
  }
  if (request.headers['mcp-protocol-version'] !== MODERN || request.headers['mcp-method'] !== call.method) {
    return refusal(400, call.id, -32020, 'The headers do not match the body');
  }
  if (call.method !== 'server/discover') return answerCall(call, spec);
  return result(call, spec, {
    supportedVersions: [MODERN],
    capabilities: { tools: {} },
    instructions: spec.instructions,
    _meta: { 'io.modelcontextprotocol/serverInfo': serverInfoOf(spec) },
  });
}

export function rejectHandshake(request: Request): Reply {
  const call = callOf(request);
  return 'method' in call ? refusal(200, call.id, -32602, 'Unsupported protocol version') : call;
}

export function eventStream(event: string, data: string): Reply {
  return { headers: { 'content-type': 'text/event-stream' }, body: `event: ${event}\ndata: ${data}\n\n` };
}

/** The JSON-RPC call in a request, or the reply that refuses the request. */
function callOf(request: Request): Call | Reply {
  if (request.method !== 'POST') return { status: 405, headers: { allow: 'POST' } };
  const accept = request.headers.accept ?? '';
  if (!accept.includes('application/json') || !accept.includes('text/event-stream')) {
    return refusal(406, null, -32000, 'The client must accept JSON and event streams');
  }
  const message = jsonBodyOf(request);
  if (!isRecord(message) || typeof message.method !== 'string')
    return refusal(400, null, -32700, 'Parse error');
  return { id: message.id, method: message.method, params: isRecord(message.params) ? message.params : {} };
}

function initialize(call: Call, spec: EndpointSpec, sessions: Set<string>): Reply {
  const reply = result(call, spec, {
    protocolVersion: WITH_HANDSHAKE.find((version) => version === call.params.protocolVersion) ?? PREFERRED,
    capabilities: { tools: {} },
    serverInfo: serverInfoOf(spec),
    instructions: spec.instructions,
  });
  if (!spec.sessions) return reply;
  const session = randomUUID();
  sessions.add(session);
  return { ...reply, headers: { ...reply.headers, 'mcp-session-id': session } };
}

function answerCall(call: Call, spec: EndpointSpec): Reply {
  if (call.method !== 'tools/list') return refusal(200, call.id, -32601, 'Method not found');
  const { tools = DEFAULT_TOOLS, pageSize = tools.length } = spec;
  const start = Number(call.params.cursor ?? 0);
  const end = start + pageSize;
  return result(call, spec, {
    tools: tools.slice(start, end).map((tool) => ({ inputSchema: { type: 'object' }, ...tool })),
    nextCursor: end < tools.length ? String(end) : undefined,
  });
}

function serverInfoOf({ serverName = 'sandbox', serverVersion = '1.0.0' }: EndpointSpec): object {
  return { name: serverName, version: serverVersion };
}

function result({ id }: Call, { framing }: EndpointSpec, value: object): Reply {
  const message = JSON.stringify({ jsonrpc: '2.0', id, result: value });
  return framing === 'sse' ? eventStream('message', message) : { body: message };
}

function refusal(status: number, id: unknown, code: number, message: string, data?: object): Reply {
  return { status, body: { jsonrpc: '2.0', id: id ?? null, error: { code, message, data } } };
}
