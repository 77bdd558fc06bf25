import type { VNode } from 'preact';
import { DEADLINE_HOURS, MAX_MESSAGE_LENGTH } from '#support';
import { Page, pathTo, Stranger, useVisit } from '../../site/ui/index.js';
import { Input, type Options, type Refusal, Refused, Select, TextArea, type Values } from '../forms.js';
import { kindOptions } from '../wording.js';

interface ReportPageProps {
  server: string;
  checks: Options;
  values: Values;
  refusal?: Refusal;
}

export function ReportPage({ server, checks, values, refusal }: ReportPageProps): VNode {
  const { t, language } = useVisit();
  const title = t('Tell us what is wrong', 'Cuéntanos qué está mal');
  return (
    <Page title={title} narrow unlisted>
      <ServerEyebrow server={server} />
      <h1>{title}</h1>
      <p class="lede">
        {t(
          `A person reads every case and decides it within ${DEADLINE_HOURS} hours. A report alone never changes a mark.`,
          `Una persona lee cada caso y lo resuelve en ${DEADLINE_HOURS} horas. Una denuncia por sí sola nunca cambia un sello.`,
        )}{' '}
        <a href={pathTo('claim', server)}>
          {t('Is this server yours? Claim it first.', '¿Es tuyo este servidor? Reclámalo antes.')}
        </a>
      </p>
      <Refused refusal={refusal} />
      <form class="card" method="post" action={pathTo('report', server)}>
        <Select
          name="kind"
          label={t('What do you want to do?', '¿Qué quieres hacer?')}
          options={kindOptions(language)}
          value={values.kind}
        />
        <CheckField checks={checks} value={values.checkId} />
        <TextArea
          name="message"
          label={t('What happened, and how can we see it?', '¿Qué ha pasado y cómo podemos verlo?')}
          limit={MAX_MESSAGE_LENGTH}
          value={values.message}
        />
        <EmailField value={values.email} />
        <button>{t('Send', 'Enviar')}</button>
      </form>
    </Page>
  );
}

export function ServerEyebrow({ server }: { server: string }): VNode {
  return (
    <p class="about">
      <a href={pathTo('servers', server)}>
        <Stranger text={server} />
      </a>
    </p>
  );
}

export function CheckField({ checks, id, value }: { checks: Options; id?: string; value?: string }): VNode {
  const { t } = useVisit();
  return (
    <Select
      id={id}
      name="checkId"
      label={t('Which check is it about?', '¿De qué comprobación se trata?')}
      options={[['', t('None in particular', 'Ninguna en concreto')], ...checks]}
      value={value}
    />
  );
}

export function EmailField({ value }: { value?: string }): VNode {
  const { t } = useVisit();
  return (
    <Input
      name="email"
      type="email"
      label={t('Your e-mail address', 'Tu correo electrónico')}
      hint={t(
        'Only our staff see it. We keep it encrypted, and erase it if you ask.',
        'Solo lo ve nuestro equipo. Lo guardamos cifrado y lo borramos si lo pides.',
      )}
      value={value}
    />
  );
}
