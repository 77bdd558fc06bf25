import type { z } from 'zod';
import { type Failure, parseJson, type Reply, type Result, type Upstream } from '#net';
import { type Text, text } from '#verification/core';

/** Fits any `Answer`. Its reason is evidence, so it holds no time, address or error text that could vary. */
export interface Unavailable {
  status: 'unavailable';
  reason: Text;
}

type Named = Pick<Upstream, 'name'>;

/**
 * Reads a 200 with JSON that fits the schema; anything else is an outage. Deal first with the statuses that
 * mean something to the source, such as a 404 for absent.
 */
export function jsonAnswer<Data>(
  upstream: Named,
  result: Result,
  schema: z.ZodType<Data>,
): { status: 'found'; data: Data } | Unavailable {
  if (!result.ok || result.status !== 200) return unavailable(upstream, result);
  const json = parseJson(result.body);
  const parsed = json.ok ? schema.safeParse(json.value) : undefined;
  return parsed?.success ? { status: 'found', data: parsed.data } : unreadable(upstream);
}

/** For a failure, or for a reply whose status the source did not expect. */
export function unavailable({ name }: Named, result: Result): Unavailable {
  return {
    status: 'unavailable',
    reason: result.ok ? statusReason(name, result) : failureReason(name, result),
  };
}

export function unreadable(upstream: Named): Unavailable {
  return unavailable(upstream, { ok: false, kind: 'unreadable' });
}

function statusReason(name: string, { status }: Reply): Text {
  if (status === 401)
    return text(
      `${name} refused our credentials (HTTP 401)`,
      `${name} rechazó nuestras credenciales (HTTP 401)`,
    );
  return text(
    `${name} gave an answer that we did not expect (HTTP ${status})`,
    `${name} dio una respuesta inesperada (HTTP ${status})`,
  );
}

function failureReason(name: string, { kind }: Failure): Text {
  switch (kind) {
    case 'offline':
      return text(
        `We are offline, so we did not ask ${name}`,
        `Estamos sin conexión y no consultamos ${name}`,
      );
    case 'timeout':
      return text(`${name} did not answer in time`, `${name} no respondió a tiempo`);
    case 'connect':
      return text(`We could not connect to ${name}`, `No pudimos conectar con ${name}`);
    case 'server-error':
      return text(`${name} answered with a server error`, `${name} respondió con un error del servidor`);
    case 'rate-limited':
      return text(`We reached the rate limit of ${name}`, `Alcanzamos el límite de peticiones de ${name}`);
    case 'too-large':
      return text(`The reply from ${name} was too large`, `La respuesta de ${name} era demasiado grande`);
    case 'unreadable':
      return text(`We could not read the reply from ${name}`, `No pudimos leer la respuesta de ${name}`);
    case 'redirect':
      return text(
        `${name} sent a redirect that we do not follow`,
        `${name} envió una redirección que no seguimos`,
      );
    case 'refused':
      return text(`We could not form a request to ${name}`, `No pudimos formar una petición a ${name}`);
  }
}
