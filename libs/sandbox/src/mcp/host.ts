import type { Answer, Reply, Request } from '../http/messages.js';
import { Service } from '../http/service.js';
import type { EndpointSpec } from './endpoint.js';
import { answerModern, answerWithHandshake, eventStream, rejectHandshake } from './protocol.js';

const OAUTH_METADATA = '/.well-known/oauth-protected-resource';
const NOT_FOUND = page(404, 'Not Found');

/** One port that serves any number of simulated MCP servers, each at its own path. */
export class McpHost extends Service {
  /** The ids of sessions that were opened and never closed. */
  readonly openSessions = new Set<string>();
  private readonly endpoints = new Map<string, EndpointSpec>();

  /** Serves an endpoint at a path, in place of any that was there, and gives its URL. */
  put(path: string, spec: EndpointSpec): string {
    this.endpoints.set(path, spec);
    return this.url + path;
  }

  protected answer(request: Request): Answer {
    const path = `/${request.segments.join('/')}`;
    if (path.startsWith(OAUTH_METADATA)) return this.oauthMetadata(path.slice(OAUTH_METADATA.length));
    const spec = this.endpoints.get(path);
    return spec ? this.behave(request, path, spec) : NOT_FOUND;
  }

  private behave(request: Request, path: string, spec: EndpointSpec): Answer {
    switch (spec.behaviour ?? 'ok') {
      case 'ok':
        return answerWithHandshake(request, spec, this.openSessions);
      case 'modern-only':
        return answerModern(request, spec);
      case 'legacy-sse':
        if (request.method !== 'GET') return NOT_FOUND;
        return { ...eventStream('endpoint', `${path}/messages?sessionId=1`), leaveOpen: true };
      case 'sign-in':
        return unauthorized('Bearer');
      case 'sign-in-oauth':
        return unauthorized(`Bearer resource_metadata="${this.url}${OAUTH_METADATA}${path}"`);
      case 'http-4xx':
        return NOT_FOUND;
      case 'http-5xx':
        return page(502, 'Bad Gateway');
      case 'rate-limited':
        return page(429, 'Too Many Requests');
      case 'not-mcp':
        return page(200, 'Welcome');
      case 'handshake-rejected':
        return rejectHandshake(request);
      case 'timeout':
        return 'hang';
      case 'connect':
        return 'drop';
    }
  }

  private oauthMetadata(path: string): Reply {
    if (this.endpoints.get(path)?.behaviour !== 'sign-in-oauth') return NOT_FOUND;
    return { body: { resource: this.url + path, authorization_servers: [`${this.url}/oauth`] } };
  }
}

function unauthorized(challenge: string): Reply {
  return { status: 401, headers: { 'www-authenticate': challenge }, body: { error: 'invalid_token' } };
}

function page(status: number, title: string): Reply {
  return { status, headers: { 'content-type': 'text/html' }, body: `<!doctype html><h1>${title}</h1>` };
}
