import type { VNode } from 'preact';
import type { CheckReport } from '#verification/core';
import { OutsideLink, Stranger, Time, useT } from '../ui/index.js';

const SHORT_DIGEST = 'sha256:'.length + 12;

/** A check's date and public sources, and under them each record that it read. */
export function Evidence({ evidence, ranAt }: Pick<CheckReport, 'evidence'> & { ranAt: string }): VNode {
  const t = useT();
  return (
    <div class="evidence">
      <span>
        <Time at={ranAt} />
        {[...sourcesOf(evidence)].map(([host, url]) => (
          <>
            {' · '}
            <OutsideLink href={url}>
              <Stranger text={host} />
            </OutsideLink>
          </>
        ))}
      </span>
      {evidence.length > 0 && (
        <details>
          <summary>{`${t('Evidence', 'Pruebas')} (${evidence.length})`}</summary>
          <ul class="remarks">
            {evidence.map(({ kind, subject, digest, url, observedAt }) => (
              <li>
                <strong>{kind}</strong> <Stranger text={subject} /> · <Time at={observedAt} exact /> ·{' '}
                <a href={`/api/v1/evidence/${digest}`} rel="nofollow">
                  <code>{digest.slice(0, SHORT_DIGEST)}</code>
                </a>
                {url && (
                  <>
                    {' · '}
                    <OutsideLink href={url}>{t('source', 'fuente')}</OutsideLink>
                  </>
                )}
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}

/** The first link to each host. */
function sourcesOf(evidence: CheckReport['evidence']): Map<string, string> {
  const sources = new Map<string, string>();
  for (const { url } of evidence) {
    const host = URL.parse(url ?? '')?.host;
    if (url && host && !sources.has(host)) sources.set(host, url);
  }
  return sources;
}
