import type { ComponentChildren, VNode } from 'preact';
import { type ClaimView, MAX_MESSAGE_LENGTH, MAX_REPLY_LENGTH } from '#support';
import { MarkPill, Notice, Page, useT } from '../../site/ui/index.js';
import { Hidden, type Options, Quoted, Refused, TextArea } from '../forms.js';
import type { Refusal, Values } from '../posted-form.js';
import { KIND_NAMES } from '../wording.js';
import { CheckField, ServerEyebrow } from './parts.js';
import { StatementCard } from './status-page.js';

interface OwnerProps {
  claim: ClaimView;
  token: string;
  checks: Options;
  refusal?: Refusal;
}

export function OwnerPage(props: OwnerProps): VNode {
  const t = useT();
  const { claim, checks, refusal } = props;
  const title = t('Your listing', 'Tu ficha');
  return (
    <Page title={title} narrow unlisted>
      <ServerEyebrow server={claim.server} />
      <h1>{title}</h1>
      <Refused refusal={refusal} />
      <Notice tone="good" title={t('You are a proven owner', 'Has demostrado tu titularidad')}>
        {t(
          'Keep this page’s address, and do not share it. You can take the published token down now.',
          'Guarda la dirección de esta página y no la compartas. Ya puedes retirar el token publicado.',
        )}
      </Notice>
      <Checks {...props} />
      {claim.statements.map((statement) => (
        <StatementCard statement={statement}>
          {statement.mayAppeal && (
            <Action
              {...props}
              fields={{ action: 'appeal', rulingId: statement.rulingId }}
              label={t('Appeal', 'Apelar')}
            >
              <Message
                {...props}
                action="appeal"
                id={statement.rulingId}
                label={t('Why is the ruling wrong?', '¿Por qué es errónea la resolución?')}
              />
            </Action>
          )}
        </StatementCard>
      ))}
      <OwnCases claim={claim} />
      <section class="card">
        <h2>{t(KIND_NAMES.dispute)}</h2>
        <Action {...props} fields={{ action: 'dispute' }} label={t('Dispute', 'Impugnar')}>
          <CheckField
            id="dispute-check"
            checks={checks}
            value={refusedValues(props, 'dispute')?.checkId ?? checks[0]?.[0]}
          />
          <Message
            {...props}
            action="dispute"
            label={t('Why is the finding wrong?', '¿Por qué es erróneo el hallazgo?')}
          />
        </Action>
      </section>
      <Replies {...props} />
      <section class="card">
        <h2>{t(KIND_NAMES.removal)}</h2>
        <Action {...props} fields={{ action: 'removal' }} label={t(KIND_NAMES.removal)}>
          <Message
            {...props}
            action="removal"
            label={t('Why should we remove it?', '¿Por qué debemos retirarla?')}
          />
        </Action>
      </section>
    </Page>
  );
}

function Checks(props: OwnerProps): VNode {
  const t = useT();
  const { mark, score, mayProbe, isRunWaiting } = props.claim;
  return (
    <section class="card">
      <p>
        <MarkPill mark={mark} /> {score !== null && t(`Score: ${score}.`, `Puntuación: ${score}.`)}{' '}
        {isRunWaiting && t('A re-check is in the queue.', 'Hay una comprobación en cola.')}
      </p>
      <div class="actions">
        <Action {...props} fields={{ action: 'recheck' }} label={t('Check it again', 'Comprobar de nuevo')} />
        <Action
          {...props}
          fields={{ action: mayProbe ? 'stop-probing' : 'allow-probing' }}
          label={
            mayProbe
              ? t('Opt out of probing', 'Rechazar el sondeo')
              : t('Allow probing again', 'Permitir el sondeo')
          }
        />
      </div>
      <p class="hint">
        {t(
          'Without probing, the checks that need your endpoint are skipped, which can leave too little checked for the mark.',
          'Sin sondeo se omiten las comprobaciones que necesitan tu endpoint, y lo comprobado puede no bastar para el sello.',
        )}
      </p>
    </section>
  );
}

function OwnCases({ claim: { cases } }: { claim: ClaimView }): VNode | null {
  const t = useT();
  if (cases.length === 0) return null;
  return (
    <section class="card">
      <h2>{t('Your cases', 'Tus casos')}</h2>
      <ul>
        {cases.map(({ id, kind, status, path }) => (
          <li>
            <a href={path}>{id}</a>: {t(KIND_NAMES[kind])} ·{' '}
            {status === 'open' ? t('open', 'abierto') : t('decided', 'resuelto')}
          </li>
        ))}
      </ul>
    </section>
  );
}

function Replies(props: OwnerProps): VNode {
  const t = useT();
  return (
    <section class="card">
      <h2>{t('Reply in public', 'Responder en público')}</h2>
      {props.claim.replies.map(({ checkId, message }) => (
        <div class="field">
          <Action
            {...props}
            fields={{ action: 'reply', checkId: checkId ?? '' }}
            label={t('Withdraw this reply', 'Retirar esta respuesta')}
          >
            <Quoted text={message} />
          </Action>
        </div>
      ))}
      <Action {...props} fields={{ action: 'reply' }} label={t('Post the reply', 'Publicar la respuesta')}>
        <CheckField id="reply-check" checks={props.checks} value={refusedValues(props, 'reply')?.checkId} />
        <Message
          {...props}
          action="reply"
          label={t('What the server’s page should show', 'Lo que mostrará la página del servidor')}
        />
      </Action>
    </section>
  );
}

function Action({
  claim,
  token,
  fields,
  label,
  children,
}: OwnerProps & { fields: Values; label: string; children?: ComponentChildren }): VNode {
  return (
    <form method="post" action={`/owner/${claim.id}`}>
      <Hidden fields={{ token, ...fields }} />
      {children}
      <button class="secondary">{label}</button>
    </form>
  );
}

function Message({
  refusal,
  action,
  id = action,
  label,
}: OwnerProps & { action: string; id?: string; label: string }): VNode {
  const value = refusedValues({ refusal }, action)?.message;
  const limit = action === 'reply' ? MAX_REPLY_LENGTH : MAX_MESSAGE_LENGTH;
  return <TextArea id={`message-${id}`} name="message" {...{ label, limit, value }} />;
}

/** The page has several forms, and only the one that was refused is filled in again. */
function refusedValues({ refusal }: Pick<OwnerProps, 'refusal'>, action: string): Values | undefined {
  return refusal?.values.action === action ? refusal.values : undefined;
}
