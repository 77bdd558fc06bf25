import type { VNode } from 'preact';
import type { RequestOutcome } from '#intake';
import { type Text, text } from '#verification/core';
import { Page, pathTo, Stranger, useT } from '../site/ui/index.js';

const RESULT_FOLLOWS = text(
  'It is waiting its turn to be checked. The result will appear on its page.',
  'Está esperando su turno para la comprobación. El resultado aparecerá en su página.',
);

const WORDING: Record<RequestOutcome['outcome'], { heading: Text; detail: Text }> = {
  listed: { heading: text('Now listed', 'Ya está en el directorio'), detail: RESULT_FOLLOWS },
  queued: { heading: text('We will check it again', 'Lo comprobaremos de nuevo'), detail: RESULT_FOLLOWS },
  'checked-recently': {
    heading: text('Checked a moment ago', 'Comprobado hace un momento'),
    detail: text(
      'Its page shows the result. You can ask again in five minutes.',
      'Su página muestra el resultado. Puedes volver a pedirlo dentro de cinco minutos.',
    ),
  },
};

export function RequestPage({ server, outcome }: RequestOutcome): VNode {
  const t = useT();
  const { heading, detail } = WORDING[outcome];
  return (
    <Page title={t(heading)} narrow unlisted>
      <h1>{t(heading)}</h1>
      <p class="lede">
        <Stranger text={server} />
      </p>
      <p>{t(detail)}</p>
      <p class="actions">
        <a class="button" href={pathTo('servers', server)}>
          {t('Go to its page', 'Ir a su página')}
        </a>
      </p>
    </Page>
  );
}
