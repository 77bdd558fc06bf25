import type { VNode } from 'preact';
import { type Policy, text } from '#verification/core';
import { useVisit } from '../ui/index.js';
import { type Chapter, Paragraph, Prose } from './prose.js';

export function PolicyPage({ policy }: { policy: Policy }): VNode {
  return (
    <Prose
      title={text('Editorial policy', 'Política editorial')}
      lede={text(
        'Nobody pays to be listed, described or ranked. The same automated checks judge every server.',
        'Nadie paga por aparecer, por su descripción ni por su posición. Las mismas comprobaciones automáticas juzgan a todos los servidores.',
      )}
      chapters={chaptersOf(policy)}
    />
  );
}

function chaptersOf({ lapseDays }: Policy): Chapter[] {
  return [
    {
      id: 'operator',
      title: text('Who runs this directory', 'Quién gestiona este directorio'),
      body: <WhoRunsIt />,
    },
    {
      id: 'entries',
      title: text('How entries are chosen', 'Cómo se eligen las fichas'),
      body: (
        <Paragraph
          en="We do not pick them. Entries come from the MCP Registry, from files and targets that the operator adds, and from visitors who ask for a registry name or a package to be listed. Names and descriptions are their publishers’ own words. An entry from elsewhere never overwrites one from the registry, and a visitor can never change an entry."
          es="No las seleccionamos. Proceden del Registro MCP, de los archivos y destinos que añade el operador y de los visitantes que piden incluir un nombre del registro o un paquete. Los nombres y las descripciones son palabras de quien los publica. Una ficha de otro origen nunca sustituye a una del registro, y un visitante nunca puede modificar una ficha."
        />
      ),
    },
    {
      id: 'listed',
      title: text('What being listed means', 'Qué significa aparecer aquí'),
      body: (
        <Paragraph
          en="Only that someone published the server and we know of it. It is not a recommendation. Verified means that the automated checks found no obvious problem in the public data: no person reviewed the code, and it is no guarantee. Not verified is no accusation, since many servers publish too little to be checked."
          es="Solo que alguien publicó el servidor y sabemos que existe. No es una recomendación. Verificado significa que las comprobaciones automáticas no hallaron problemas evidentes en los datos públicos: ninguna persona revisó el código, y no es una garantía. No verificado no es una acusación, pues muchos servidores publican demasiado poco para comprobarlos."
        />
      ),
    },
    {
      id: 'corrections',
      title: text('Asking for a correction or removal', 'Cómo pedir una corrección o la retirada'),
      body: (
        <>
          <Paragraph
            en="If your server was wrongly flagged, claim the listing from its page and dispute the result, or write to the contact address above. Anyone can ask for a correction or a removal from the same page, or report a Verified server as harmful. We review every case within 72 hours."
            es="Si tu servidor se señaló por error, reclama la ficha desde su página e impugna el resultado, o escribe a la dirección de contacto de arriba. Cualquiera puede pedir una corrección o la retirada desde esa misma página, o denunciar como dañino un servidor verificado. Revisamos cada caso en un plazo de 72 horas."
          />
          <Paragraph
            en="A report alone never changes a mark, and we do not tell the author or the public who made it. You can appeal a decision once. A correction never alters the original result: the server’s page shows both, with our reason."
            es="Una denuncia por sí sola nunca cambia un sello, y no decimos al autor ni al público quién la hizo. Puedes recurrir una decisión una vez. Una corrección nunca altera el resultado original: la página del servidor muestra ambos, con nuestro motivo."
          />
        </>
      ),
    },
    {
      id: 'freshness',
      title: text('How fresh the data is', 'Cuándo se actualizan los datos'),
      body: (
        <Paragraph
          en={`Checks run weekly, and whenever a listing’s README or packages change. Every result carries its date. A mark with no conclusive run in ${lapseDays} days lapses.`}
          es={`Las comprobaciones se ejecutan cada semana y siempre que cambian el README o los paquetes de una ficha. Cada resultado lleva su fecha. Un sello caduca si pasan ${lapseDays} días sin una revisión concluyente.`}
        />
      ),
    },
    {
      id: 'privacy',
      title: text('Your privacy', 'Tu privacidad'),
      body: (
        <Paragraph
          en="These pages load nothing from other sites and do not track you. A cookie remembers your language if you choose one. What you write to us is stored encrypted, and you can ask the contact address to erase it."
          es="Estas páginas no cargan nada de otros sitios ni te rastrean. Una cookie recuerda tu idioma si eliges uno. Lo que nos escribes se guarda cifrado, y puedes pedir su borrado en la dirección de contacto."
        />
      ),
    },
  ];
}

function WhoRunsIt(): VNode {
  const { t, operator } = useVisit();
  const { name, contactEmail } = operator;
  return (
    <dl class="facts">
      <dt>{t('Operator', 'Operador')}</dt>
      <dd>{name ?? t('The operator has not given a name.', 'El operador no ha indicado su nombre.')}</dd>
      <dt>{t('Legal contact', 'Contacto legal')}</dt>
      <dd>
        {contactEmail ? (
          <a href={`mailto:${contactEmail}`}>{contactEmail}</a>
        ) : (
          t(
            'The operator has not given an address. Use the forms on a server’s page.',
            'El operador no ha indicado una dirección. Usa los formularios de la página de cada servidor.',
          )
        )}
      </dd>
    </dl>
  );
}
