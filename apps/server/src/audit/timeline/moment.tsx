import type { VNode } from 'preact';
import type { PastListing } from '#audit';
import { currentScore, markOf, reportOf } from '#verification/core';
import { Checks } from '../../site/server/checks.js';
import { MarkPill, pathTo, Time, useT, useVisit } from '../../site/ui/index.js';

export interface Moment {
  at: string;
  /** Null if the server was not listed yet. */
  listing: PastListing | null;
}

export function MomentForm({ name, at }: { name: string; at: string | undefined }): VNode {
  const t = useT();
  return (
    <form class="card" method="get" action={`${pathTo('timeline', name)}#moment`}>
      <h2>{t('The badge at any moment', 'El sello en cualquier momento')}</h2>
      <div class="field">
        <label for="at">{t('Date and time, in UTC', 'Fecha y hora, en UTC')}</label>
        <input id="at" name="at" type="datetime-local" step="1" value={at?.slice(0, 19)} required />
      </div>
      <button class="secondary">{t('Show', 'Mostrar')}</button>
    </form>
  );
}

export function MomentView({ name, moment: { at, listing } }: { name: string; moment: Moment }): VNode {
  const t = useT();
  return (
    <section class="card" aria-labelledby="moment">
      <h2 id="moment">
        {t('As it stood on', 'Tal como estaba el')} <Time at={at} exact />
      </h2>
      {listing ? (
        <Standing listing={listing} json={`${pathTo('api/v1/servers', name)}?at=${at}`} />
      ) : (
        <p>{t('The server was not listed yet.', 'El servidor aún no figuraba en el directorio.')}</p>
      )}
    </section>
  );
}

function Standing({ listing: { state, run }, json }: { listing: PastListing; json: string }): VNode {
  const { t, language } = useVisit();
  const report = run && reportOf(run, language);
  return (
    <>
      <p class="actions">
        <MarkPill mark={markOf(state.standing)} />
        <span>
          {t('Score', 'Puntuación')} {currentScore(state.standing) ?? '—'}
        </span>
        {report && (
          <span class="muted">
            {t('Run of', 'Revisión del')} <Time at={report.ranAt} exact />, {t('policy', 'política')}{' '}
            {report.policyVersion}
          </span>
        )}
        <a href={json}>JSON</a>
      </p>
      {report && (
        <details>
          <summary>
            {t('That run’s checks and evidence', 'Las comprobaciones y pruebas de esa revisión')}
          </summary>
          <Checks report={report} />
        </details>
      )}
    </>
  );
}
