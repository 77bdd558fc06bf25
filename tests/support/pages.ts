import { randomUUID } from 'node:crypto';
import { decodeHTML } from 'entities';
import { ApplyRuling, readServerJson, RegisterListing } from '#verification';

const OPERATOR = { actor: 'operator' };

/** A page's status, markup and words. `section(id)` gives the words under one heading. */
export async function readPage(world, path, init?) {
  const response = await world.fetch(path, init);
  const html = await response.text();
  return {
    status: response.status,
    headers: response.headers,
    html,
    words: wordsOf(html.slice(html.indexOf('<body'))),
    section: (id) => wordsOf(new RegExp(`<h2 id="${id}".*?</section>`, 's').exec(html)?.[0] ?? ''),
  };
}

/** Publishes a server without an attestation, which is slow to make. */
export function publishServer(world, name, spec = {}) {
  return world.sandbox.publish({ name, package: { attestation: null }, ...spec });
}

export function listUnchecked(world, serverJson, { origin = 'registry', publication = null } = {}) {
  const { registration } = readServerJson(serverJson, origin);
  return world.execute(new RegisterListing({ ...registration, publication }, OPERATOR));
}

export function rule(world, name, measure, reason = 'Staff looked into it') {
  return world.execute(
    new ApplyRuling(name, { rulingId: randomUUID(), caseId: null, reason }, measure, OPERATOR),
  );
}

function wordsOf(html) {
  const spaced = html.replace(/<\/?(a|bdi|code|mark|time)\b[^>]*>/g, '').replace(/<[^>]*>/g, ' ');
  return decodeHTML(spaced).replace(/\s+/g, ' ').trim();
}
