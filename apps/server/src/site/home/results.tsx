import type { VNode } from 'preact';
import type { DirectoryEntry, SearchQuery } from '#directory';
import { clip } from '#verification/core';
import { categoryName, displayName } from '../listing-words.js';
import { MarkPill, pathTo, Stranger, useT } from '../ui/index.js';
import { searchPath } from './filters.js';

const SUMMARY_BYTES = 300;

export interface Found {
  items: DirectoryEntry[];
  nextCursor: string | null;
}

export function Results({ query, found }: { query: SearchQuery; found: Found }): VNode {
  const t = useT();
  const { items, nextCursor } = found;
  if (items.length === 0) {
    return (
      <div class="no-results">
        <h2>{t('No server matches', 'Ningún servidor coincide')}</h2>
        <p class="muted">
          {t('Try fewer words, or', 'Prueba con menos palabras o')}{' '}
          <a href="/">{t('clear the search and filters', 'borra la búsqueda y los filtros')}</a>.
        </p>
      </div>
    );
  }
  return (
    <>
      <h2 class="visually-hidden">{t('Servers', 'Servidores')}</h2>
      <ul class="results">
        {items.map((entry) => (
          <Row entry={entry} />
        ))}
      </ul>
      <p class="actions paging">
        {query.cursor && <a href={searchPath(query)}>{t('First page', 'Primera página')}</a>}
        {nextCursor && (
          <a class="button secondary" rel="next" href={searchPath(query, { cursor: nextCursor })}>
            {t('Next page', 'Página siguiente')}
          </a>
        )}
      </p>
    </>
  );
}

function Row({ entry }: { entry: DirectoryEntry }): VNode {
  const t = useT();
  const { name, mark, score, category, registration, standing } = entry;
  const { listing, publication } = registration;
  const tags = new Set([
    ...(category ? [t(categoryName(category.id))] : []),
    ...listing.packages.map(({ registryType }) => registryType),
    ...(listing.remotes.length > 0 ? [t('hosted', 'alojado')] : []),
    ...(publication?.status === 'deprecated' ? [t('deprecated', 'obsoleto')] : []),
    ...(entry.publisher.verified ? [] : [t('unverified namespace', 'espacio de nombres sin verificar')]),
  ]);
  const unmet = standing.basis?.verdict.unmet ?? [];
  return (
    <li>
      <div>
        <h3>
          <a href={pathTo('servers', name)}>
            <Stranger text={displayName(listing)} />
          </a>
        </h3>
        <p class="server-name">
          <Stranger text={name} />
        </p>
        <p>
          <Stranger text={clip(listing.description, SUMMARY_BYTES)} />
        </p>
        <p class="muted small">
          <Stranger text={[...tags].join(' · ')} />
        </p>
      </div>
      <div class="standing">
        {score !== null && (
          <span class="score">
            <span class="visually-hidden">{t('Score', 'Puntuación')} </span>
            {score}
          </span>
        )}
        <MarkPill mark={mark} />
        {unmet.includes('severe-finding') ? (
          <span class="outcome tone-bad">{t('Severe finding', 'Hallazgo grave')}</span>
        ) : (
          unmet.includes('coverage') && <span class="muted">{t('Too little data', 'Faltan datos')}</span>
        )}
      </div>
    </li>
  );
}
