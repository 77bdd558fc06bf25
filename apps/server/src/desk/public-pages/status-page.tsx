import type { ComponentChildren, VNode } from 'preact';
import { type CaseStatus, MAX_MESSAGE_LENGTH, type Statement, STATEMENT_HEADINGS } from '#support';
import { Notice, Page, Time, useT } from '../../site/ui/index.js';
import { Hidden, Quoted, Refused, TextArea } from '../forms.js';
import type { Refusal } from '../posted-form.js';
import { KIND_NAMES } from '../wording.js';
import { ServerEyebrow } from './parts.js';

export function StatusPage({
  subject,
  token,
  refusal,
}: {
  subject: CaseStatus;
  token: string;
  refusal?: Refusal;
}): VNode {
  const t = useT();
  const { id, status, mayAppeal } = subject;
  const title = t(`Case ${id}`, `Caso ${id}`);
  const isOpen = status === 'open';
  return (
    <Page title={title} narrow unlisted>
      <ServerEyebrow server={subject.server} />
      <h1>{title}</h1>
      <p class="lede">{t(KIND_NAMES[subject.kind])}</p>
      <Refused refusal={refusal} />
      {isOpen && (
        <Notice title={t('We have your case', 'Tenemos tu caso')}>
          {t('We will decide it by', 'Lo resolveremos antes del')} <Time at={subject.dueAt} exact />.{' '}
          {t(
            'Keep this page’s address, and do not share it: it is your key to the case.',
            'Guarda la dirección de esta página y no la compartas: es tu llave del caso.',
          )}
        </Notice>
      )}
      {subject.statements.toReversed().map((statement) => (
        <StatementCard statement={statement} />
      ))}
      <h2>{t('Messages', 'Mensajes')}</h2>
      {subject.messages.map(({ at, kind, text }) => (
        <div class="card">
          <p class="muted small">
            {kind === 'reply' ? t('Our staff', 'Nuestro equipo') : t('You', 'Tú')} · <Time at={at} exact />
          </p>
          <Quoted text={text ?? ''} />
        </div>
      ))}
      {(isOpen || mayAppeal) && (
        <form class="card" method="post" action={`/cases/${id}`}>
          <Hidden fields={{ token, type: isOpen ? 'reply' : 'appeal' }} />
          <TextArea
            name="message"
            label={
              isOpen
                ? t('Add to your case', 'Añade algo a tu caso')
                : t('Why is the ruling wrong?', '¿Por qué es errónea la resolución?')
            }
            limit={MAX_MESSAGE_LENGTH}
            value={refusal?.values.message}
          />
          <button>{isOpen ? t('Send', 'Enviar') : t('Appeal', 'Apelar')}</button>
        </form>
      )}
    </Page>
  );
}

export function StatementCard({
  statement,
  children,
}: {
  statement: Statement;
  children?: ComponentChildren;
}): VNode {
  const t = useT();
  return (
    <section class="card">
      <h2>
        {t('Ruling of', 'Resolución del')} <Time at={statement.at} exact />
      </h2>
      <dl class="facts">
        {(['measure', 'reason', 'facts', 'rule', 'appeal'] as const).map((part) => (
          <>
            <dt>{t(STATEMENT_HEADINGS[part])}</dt>
            <dd>{part === 'reason' ? <Quoted text={statement.reason} /> : statement[part]}</dd>
          </>
        ))}
      </dl>
      {children}
    </section>
  );
}
