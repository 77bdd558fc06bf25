import type { VNode } from 'preact';
import { type ClaimView, PROOF_FILE, type ProofPlace, type ProofResult } from '#support';
import { Notice, Page, pathTo, Stranger, Time, useT } from '../../site/ui/index.js';
import { Hidden, Input, Refused } from '../forms.js';
import type { Refusal } from '../posted-form.js';
import { EmailField, ServerEyebrow } from './parts.js';

/** `holder` is the domain or account to prove, or null if the name stands for none. */
export function ClaimPage({
  server,
  holder,
  refusal,
}: {
  server: string;
  holder: string | null;
  refusal?: Refusal;
}): VNode {
  const t = useT();
  const title = t('Claim this listing', 'Reclama esta ficha');
  return (
    <Page title={title} narrow unlisted>
      <ServerEyebrow server={server} />
      <h1>{title}</h1>
      <p class="lede">
        {t(
          'An owner can ask for a re-check, dispute a finding, reply in public, opt out of probing or ask for removal, and gets mail when the mark changes.',
          'Su titular puede pedir otra comprobación, impugnar un hallazgo, responder en público, rechazar el sondeo o pedir la retirada, y recibe un correo cuando cambia el sello.',
        )}
      </p>
      <Refused refusal={refusal} />
      {holder === null ? (
        <Notice tone="warn" title={t('This listing cannot be claimed', 'Esta ficha no se puede reclamar')}>
          {t(
            'Its name stands for no domain or GitHub account, and a repository field proves nothing. Publish it in the MCP Registry and claim that listing.',
            'Su nombre no corresponde a ningún dominio ni cuenta de GitHub, y el campo del repositorio no prueba nada. Publícalo en el registro de MCP y reclama esa ficha.',
          )}{' '}
          <a href={pathTo('report', server)}>
            {t('Anyone can open a case.', 'Cualquiera puede abrir un caso.')}
          </a>
        </Notice>
      ) : (
        <form class="card" method="post" action={pathTo('claim', server)}>
          <p>
            {t(
              'We give you a one-time token to publish, which shows that you control',
              'Te damos un token de un solo uso; al publicarlo demuestras que controlas',
            )}{' '}
            <strong>{holder}</strong>.
          </p>
          <EmailField value={refusal?.values.email} />
          <button>{t('Get a token', 'Obtener un token')}</button>
        </form>
      )}
    </Page>
  );
}

interface ProofPageProps {
  claim: ClaimView;
  token: string;
  failure?: ProofResult;
  refusal?: Refusal;
}

/** A claim that is not proved: how to prove it, or why it no longer can be. */
export function ProofPage({ claim, token, failure, refusal }: ProofPageProps): VNode {
  const t = useT();
  const title = t('Prove that it is yours', 'Demuestra que es tuyo');
  return (
    <Page title={title} narrow unlisted>
      <ServerEyebrow server={claim.server} />
      <h1>{title}</h1>
      <Refused refusal={refusal} />
      {failure && <Failure failure={failure} />}
      {claim.status === 'pending' ? (
        <>
          <p>
            {t(
              'Keep this page’s address private. Publish this line before',
              'No compartas la dirección de esta página. Publica esta línea antes del',
            )}{' '}
            <Time at={claim.expiresAt} exact />:
          </p>
          <pre>{claim.proof}</pre>
          {claim.places.map((place) => (
            <form class="card" method="post" action={`/owner/${claim.id}/proof`}>
              <Hidden fields={{ token, method: place.method }} />
              <Place place={place} />
              <button>{t('Look for it', 'Buscarla')}</button>
            </form>
          ))}
        </>
      ) : (
        <Notice tone="warn">
          {claim.status === 'revoked'
            ? t('This claim was revoked.', 'Esta reclamación se ha revocado.')
            : t('This token has expired.', 'Este token ha caducado.')}{' '}
          <a href={pathTo('claim', claim.server)}>{t('Start a new claim.', 'Empieza otra reclamación.')}</a>
        </Notice>
      )}
    </Page>
  );
}

function Failure({ failure }: { failure: ProofResult }): VNode {
  const t = useT();
  return (
    <Notice tone="bad" title={t('We did not find the proof', 'No hemos encontrado la prueba')}>
      <dl class="facts">
        <dt>{t('We looked for', 'Buscamos')}</dt>
        <dd>
          <Stranger text={t(failure.lookedFor)} />
        </dd>
        <dt>{t('We found', 'Encontramos')}</dt>
        <dd>
          <Stranger text={t(failure.found)} />
        </dd>
      </dl>
    </Notice>
  );
}

function Place({ place: { method, subject, where } }: { place: ProofPlace }): VNode {
  const t = useT();
  if (method !== 'github') {
    return (
      <p>
        {method === 'dns'
          ? t('As a DNS TXT record at', 'Como registro DNS TXT en')
          : t('Or in a text file at', 'O en un archivo de texto en')}{' '}
        <code>{where}</code>
      </p>
    );
  }
  return (
    <>
      <p>
        {t('In the file', 'En el archivo')} <code>{PROOF_FILE}</code>,{' '}
        {t(
          `on the default branch of any public repository of the GitHub account ${subject}.`,
          `en la rama principal de cualquier repositorio público de la cuenta de GitHub ${subject}.`,
        )}
      </p>
      <Input name="repository" label={t('Repository', 'Repositorio')} value={where} />
    </>
  );
}
