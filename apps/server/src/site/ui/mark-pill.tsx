import type { VNode } from 'preact';
import { type Mark, type Status, type Text, text } from '#verification/core';
import { Seal } from './seal.js';
import { useT } from './visit.js';

export const MARK_NAMES: Record<Mark | Status, Text> = {
  verified: text('Verified', 'Verificado'),
  'not-verified': text('Not verified', 'No verificado'),
  inconclusive: text('Inconclusive', 'No concluyente'),
  pending: text('Pending', 'Pendiente'),
  lapsed: text('Lapsed', 'Caducado'),
  suspended: text('Suspended', 'Suspendido'),
  removed: text('Removed', 'Retirado'),
};

/** A listing's mark, or a run's status. */
export function MarkPill({ mark }: { mark: Mark | Status }): VNode {
  const t = useT();
  return (
    <span class={`pill mark-${mark}`}>
      <Seal mark={mark} />
      {t(MARK_NAMES[mark])}
    </span>
  );
}
