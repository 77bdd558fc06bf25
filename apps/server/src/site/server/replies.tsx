import type { VNode } from 'preact';
import type { OwnerReply } from '#support';
import type { CheckReport } from '#verification/core';
import { Stranger, Time, useT } from '../ui/index.js';

export function Replies({ replies, checks }: { replies: OwnerReply[]; checks: CheckReport[] }): VNode | null {
  const t = useT();
  if (replies.length === 0) return null;
  return (
    <section aria-labelledby="replies">
      <h2 id="replies">{t('The owner replies', 'Su responsable responde')}</h2>
      {replies.map(({ at, checkId, message }) => {
        const check = checks.find(({ id }) => id === checkId);
        return (
          <figure>
            <blockquote>
              <Stranger text={message} />
            </blockquote>
            <figcaption class="muted small">
              {t('A proven owner’s own words', 'Palabras de un responsable acreditado')} · <Time at={at} />
              {check && ' · '}
              {check && <a href={`#check-${check.id}`}>{check.title}</a>}
            </figcaption>
          </figure>
        );
      })}
    </section>
  );
}
