import type { ComponentChildren, VNode } from 'preact';
import { reveal } from '#verification/core';
import { Seal } from './seal.js';
import { useT, useVisit } from './visit.js';

interface PageProps {
  title: string;
  description?: string;
  /** Keeps search engines away. */
  unlisted?: boolean;
  /** The path of an Atom feed about this page. */
  feed?: string;
  /** A column for reading or for a form, rather than the full width. */
  narrow?: boolean;
  children: ComponentChildren;
}

/** The whole document. The children bring the one `<h1>`. */
export function Page({ title, description, unlisted, feed, narrow, children }: PageProps): VNode {
  const { language, t, operator, stylesheet } = useVisit();
  return (
    <html lang={language}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <title>{`${reveal(title)} · Sello`}</title>
        {description && <meta name="description" content={reveal(description)} />}
        {(unlisted === true || operator.simulated) && <meta name="robots" content="noindex" />}
        <link rel="stylesheet" href={stylesheet} />
        <link rel="icon" type="image/svg+xml" href="/assets/icon.svg" />
        {feed && <link rel="alternate" type="application/atom+xml" href={feed} />}
      </head>
      <body>
        <a class="skip" href="#content">
          {t('Skip to content', 'Saltar al contenido')}
        </a>
        <Header />
        <main id="content" class={narrow ? 'wrap narrow' : 'wrap'}>
          {children}
        </main>
        <Footer />
      </body>
    </html>
  );
}

function Header(): VNode {
  const { t, operator, url } = useVisit();
  const sections = [
    ['/', t('Directory', 'Directorio')],
    ['/methodology', t('Methodology', 'Metodología')],
    ['/guide', t('Security guide', 'Guía de seguridad')],
  ] as const;
  return (
    <header class="masthead">
      {operator.simulated && (
        <p class="simulated">
          <strong>{t('Simulated data.', 'Datos simulados.')}</strong>{' '}
          {t(
            'These servers and their results are invented.',
            'Estos servidores y sus resultados son inventados.',
          )}
        </p>
      )}
      <div class="wrap">
        <a class="brand" href="/">
          <Seal mark="verified" />
          Sello
        </a>
        <nav aria-label={t('Site', 'Sitio')}>
          {sections.map(([path, label]) => (
            <a href={path} aria-current={url?.pathname === path ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <LanguageSwitch />
      </div>
    </header>
  );
}

function LanguageSwitch(): VNode {
  const { language, url } = useVisit();
  const other = language === 'en' ? 'es' : 'en';
  const query = new URLSearchParams(url?.search);
  query.set('lang', other);
  return (
    <a class="language" href={`${url ? '' : '/'}?${query.toString()}`} lang={other} hreflang={other}>
      {other === 'es' ? 'Español' : 'English'}
    </a>
  );
}

function Footer(): VNode {
  const t = useT();
  const links = [
    ['/policy', t('Editorial policy', 'Política editorial')],
    ['/corrections', t('Corrections', 'Correcciones')],
    ['/credits', t('Data sources', 'Fuentes de datos')],
    ['/feeds/changes.atom', t('Feed of changes', 'Canal de cambios')],
    ['/openapi.json', 'API'],
    ['/checkpoint', t('Signed checkpoint', 'Punto de control firmado')],
    ['/desk', t('Staff', 'Equipo')],
  ] as const;
  return (
    <footer class="colophon">
      <div class="wrap">
        <p>
          {t(
            'Verified means no obvious problem in the public data. It is no guarantee. Nobody pays to be listed, described or ranked, and this site does not track you.',
            'Verificado significa que no hay problemas evidentes en los datos públicos. No es una garantía. Nadie paga por aparecer, por su descripción ni por su posición, y este sitio no te rastrea.',
          )}
        </p>
        <nav aria-label={t('About', 'Acerca de')}>
          {links.map(([path, label]) => (
            <a href={path}>{label}</a>
          ))}
        </nav>
      </div>
    </footer>
  );
}
