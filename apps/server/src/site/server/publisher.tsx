import type { VNode } from 'preact';
import type { DirectoryEntry, Publisher } from '#directory';
import { type Origin, type Text, text } from '#verification/core';
import { pathTo, Stranger, Time, useT } from '../ui/index.js';

const ORIGINS: Record<Origin, Text> = {
  registry: text('It came from the MCP Registry.', 'Procede del Registro MCP.'),
  import: text(
    'The operator imported it from a file, so the MCP Registry does not vouch for its name.',
    'El operador la importó de un archivo, así que el Registro MCP no avala su nombre.',
  ),
  check: text(
    'The operator checked it directly, so the MCP Registry does not vouch for its name.',
    'El operador la comprobó directamente, así que el Registro MCP no avala su nombre.',
  ),
  visitor: text(
    'A visitor asked for it to be listed, so the MCP Registry does not vouch for its name.',
    'Un visitante pidió incluirla, así que el Registro MCP no avala su nombre.',
  ),
};

export function PublisherPanel({ entry }: { entry: DirectoryEntry }): VNode {
  const t = useT();
  const { name, publisher, registration, standing } = entry;
  return (
    <section>
      <h2 id="publisher">{t('Publisher', 'Quién lo publica')}</h2>
      <p class="publisher">
        <Stranger
          text={
            publisher.account ??
            publisher.domain ??
            t('Unverified namespace', 'Espacio de nombres sin verificar')
          }
        />
      </p>
      <p>{t(publisher.verified ? howVerified(publisher) : ORIGINS[registration.origin])}</p>
      <p class="muted">
        {t(
          'A verified namespace shows who published the entry, not that the product it names endorses it.',
          'Un espacio de nombres verificado indica quién publicó la ficha, no que el producto que nombra la respalde.',
        )}
      </p>
      {standing.ownership.owners.map(({ subject, since }) => (
        <p>
          {t('Claimed by an owner who proved control of', 'Reclamada por quien demostró controlar')}{' '}
          <Stranger text={subject} /> (<Time at={since} />
          ).
        </p>
      ))}
      <p>
        <a href={pathTo('claim', name)} rel="nofollow">
          {t('Is it yours? Claim this listing', '¿Es tuyo? Reclama esta ficha')}
        </a>
      </p>
    </section>
  );
}

function howVerified({ method, proof }: Publisher): Text {
  if (method === 'github') {
    return text(
      'The MCP Registry verified this namespace: it accepts it only from this GitHub user or organisation.',
      'El Registro MCP verificó este espacio de nombres: solo lo acepta de este usuario u organización de GitHub.',
    );
  }
  const seen = seenToday(proof);
  return text(
    `The MCP Registry verified this domain, by a DNS record or a file at /.well-known/mcp-registry-auth. ${seen.en}`,
    `El Registro MCP verificó este dominio, con un registro DNS o un archivo en /.well-known/mcp-registry-auth. ${seen.es}`,
  );
}

function seenToday(proof: Publisher['proof']): Text {
  if (!proof) return text('We have not been able to see which.', 'No hemos podido ver cuál.');
  if (proof.dns && proof.file) return text('At our last look, we saw both.', 'La última vez vimos ambos.');
  if (proof.dns)
    return text('At our last look, we saw the DNS record.', 'La última vez vimos el registro DNS.');
  if (proof.file) return text('At our last look, we saw the file.', 'La última vez vimos el archivo.');
  return text(
    'At our last look we saw neither; it may have been taken down after use.',
    'La última vez no vimos ninguno; puede que se retirara después de usarlo.',
  );
}
