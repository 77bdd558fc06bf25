import type { VNode } from 'preact';
import type { CheckReport, Report } from '#verification/core';
import { useT } from '../ui/index.js';
import { figure, totalWeight } from '../wording.js';

/** The sum behind the score, and every point of the policy drawn to scale. */
export function Arithmetic({ report }: { report: Report }): VNode {
  const t = useT();
  const { checks, earned, checked, score } = report;
  const total = totalWeight(checks);
  return (
    <figure class="arithmetic">
      <svg class="points" aria-hidden="true">
        {checks.map((check, index) => (
          <Segment check={check} start={totalWeight(checks.slice(0, index))} total={total} />
        ))}
      </svg>
      <figcaption>
        <ul class="legend">
          <li class="earned">{t(`${figure(earned).en} earned`, `${figure(earned).es} obtenidos`)}</li>
          <li class="lost">
            {t(figure(checked - earned))} {t('lost', 'perdidos')}
          </li>
          <li class="unchecked">
            {total - checked} {t('not checked', 'sin comprobar')}
          </li>
        </ul>
        <p>
          {score !== null && (
            <strong class="sum">{`100 × ${t(figure(earned))} ÷ ${checked} = ${score}. `}</strong>
          )}
          {t(
            'The score is the share of the checked points that were earned, rounded down. Skipped checks count neither for nor against.',
            'La puntuación es la proporción obtenida de los puntos comprobados, redondeada hacia abajo. Las comprobaciones omitidas no cuentan ni a favor ni en contra.',
          )}
        </p>
      </figcaption>
    </figure>
  );
}

function Segment({ check, start, total }: { check: CheckReport; start: number; total: number }): VNode {
  const share = (points: number): string => `${((100 * points) / total).toFixed(2)}%`;
  const x = share(start);
  return (
    <g>
      <title>{check.title}</title>
      <rect
        class={check.outcome === 'skipped' ? 'unchecked' : 'lost'}
        x={x}
        width={share(check.weight)}
        height="100%"
      />
      <rect class="earned" x={x} width={share(check.earned)} height="100%" />
    </g>
  );
}
