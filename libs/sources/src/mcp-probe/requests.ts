import { type Text, text } from '#verification/core';
import { LIMITS } from './limits.js';

export interface ProbeRequest {
  method: 'GET' | 'POST' | 'DELETE';
  /** A JSON-RPC method, a well-known path, or `endpoint` for the endpoint's own URL. */
  target: string;
  when: Text;
}

/** Every request that a probe can make, for the methodology page. */
export const PROBE_REQUESTS: readonly ProbeRequest[] = [
  {
    method: 'POST',
    target: 'initialize',
    when: text(
      'First, with protocol 2025-06-18. For an endpoint declared as SSE, only if opening it gets 400, 404 or 405.',
      'En primer lugar, con el protocolo 2025-06-18. Si el endpoint se declara como SSE, solo cuando abrirlo da 400, 404 o 405.',
    ),
  },
  {
    method: 'POST',
    target: 'notifications/initialized',
    when: text('After initialize is answered.', 'Tras la respuesta a initialize.'),
  },
  {
    method: 'POST',
    target: 'server/discover',
    when: text(
      'Once, with protocol 2026-07-28, if initialize gets a 400 or a JSON-RPC error.',
      'Una vez, con el protocolo 2026-07-28, si initialize recibe un 400 o un error JSON-RPC.',
    ),
  },
  {
    method: 'POST',
    target: 'tools/list',
    when: text(
      `After the handshake, for up to ${LIMITS.toolPages} pages.`,
      `Tras el saludo inicial, hasta ${LIMITS.toolPages} páginas.`,
    ),
  },
  {
    method: 'DELETE',
    target: 'endpoint',
    when: text(
      'Last, to close the session, if the server opened one.',
      'Al final, para cerrar la sesión, si el servidor abrió una.',
    ),
  },
  {
    method: 'GET',
    target: 'endpoint',
    when: text(
      'To open a legacy SSE stream until it names its message endpoint: if it is declared as SSE, or if initialize gets 400, 404, 405 or such a stream.',
      'Para abrir un flujo SSE antiguo hasta que indique su endpoint de mensajes: si se declara como SSE, o si initialize recibe 400, 404, 405 o un flujo de ese tipo.',
    ),
  },
  {
    method: 'GET',
    target: '/.well-known/oauth-protected-resource/{path}',
    when: text(
      'After a 401 or 403 that does not point to OAuth metadata.',
      'Tras un 401 o 403 que no indica metadatos de OAuth.',
    ),
  },
  ...['/.well-known/oauth-protected-resource', '/.well-known/oauth-authorization-server'].map(
    (target): ProbeRequest => ({
      method: 'GET',
      target,
      when: text(
        'If the previous request found no metadata.',
        'Si la petición anterior no encontró metadatos.',
      ),
    }),
  ),
];
