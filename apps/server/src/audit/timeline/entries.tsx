import type { VNode } from 'preact';
import type { TimelineEntry } from '#audit';
import { type BadgeCause, conditionTitle, type RecordedRun, type Text, text } from '#verification/core';
import { ToolChanges } from '../../site/server/endpoints.js';
import { MarkPill, pathTo, Stranger, Time, useT } from '../../site/ui/index.js';
import { TRIGGERS } from '../../site/wording.js';

const PAGE_ENTRIES = 100;

const CAUSES: Record<BadgeCause, Text> = {
  run: text('Because of a run.', 'A raíz de una revisión.'),
  correction: text('Because of a correction.', 'A raíz de una corrección.'),
  'correction-ended': text('Because a correction ended.', 'Porque terminó una corrección.'),
  lapse: text(
    'Because no run was conclusive for too long.',
    'Por demasiado tiempo sin una revisión concluyente.',
  ),
  suspension: text('Because of a suspension.', 'A raíz de una suspensión.'),
  removal: text('Because the listing was removed.', 'Porque se retiró la ficha.'),
  reinstatement: text('Because the listing was reinstated.', 'Porque se restableció la ficha.'),
  'listing-changed': text(
    'Because its entry in the registry changed.',
    'Porque cambió su entrada en el registro de MCP.',
  ),
};

const TONES: Partial<Record<TimelineEntry['type'], string>> = {
  BadgeGranted: 'tone-good',
  BadgeRevoked: 'tone-bad',
  ToolsChanged: 'tone-warn',
};

interface EntriesProps {
  name: string;
  entries: readonly TimelineEntry[];
  before: number;
  runs: readonly RecordedRun[];
}

export function Entries({ name, entries, before, runs }: EntriesProps): VNode {
  const t = useT();
  const earlier = entries.filter(({ revision }) => revision < before);
  const shown = earlier.slice(-PAGE_ENTRIES).reverse();
  const path = pathTo('timeline', name);
  return (
    <section aria-labelledby="history">
      <h2 id="history">{t('History, newest first', 'Historial, de más reciente a más antiguo')}</h2>
      <ol class="chronicle">
        {shown.map((entry) => (
          <li class={TONES[entry.type]} id={`event-${entry.revision}`}>
            <a class="small" href={`${path}?at=${entry.time}#moment`}>
              <Time at={entry.time} exact />
            </a>
            <div>
              <h3>{t(entry.title)}</h3>
              {entry.cause && <p>{t(CAUSES[entry.cause])}</p>}
              {entry.reason && (
                <p>
                  {t('Reason', 'Motivo')}: <Stranger text={entry.reason} />
                </p>
              )}
              {entry.run && <RunDetails path={path} run={entry.run} runs={runs} />}
              {entry.toolChanges && <Drift {...entry.toolChanges} />}
            </div>
          </li>
        ))}
      </ol>
      {earlier.length > shown.length && (
        <a href={`${path}?before=${shown.at(-1)?.revision ?? 0}#history`}>
          {t('Older events', 'Eventos anteriores')}
        </a>
      )}
    </section>
  );
}

interface RunDetailsProps {
  path: string;
  run: NonNullable<TimelineEntry['run']>;
  runs: readonly RecordedRun[];
}

function RunDetails({ path, run: { runId, status, score, unmet, trigger }, runs }: RunDetailsProps): VNode {
  const t = useT();
  const place = runs.findIndex(({ run }) => run.runId === runId);
  const policy = runs[place]?.judgement.policy;
  const previous = trigger && runs[place - 1];
  const query = previous && new URLSearchParams({ from: previous.run.runId, to: runId });
  const lacks = policy && status === 'not-verified' ? unmet.map((id) => t(conditionTitle(id, policy))) : [];
  return (
    <>
      <p class="actions">
        <MarkPill mark={status} />
        <span>
          {t('Score', 'Puntuación')} {score ?? '—'}
        </span>
        {trigger && <span class="muted">{t(TRIGGERS[trigger])}</span>}
        {query && <a href={`${path}?${query.toString()}#comparison`}>{t('What changed', 'Qué cambió')}</a>}
      </p>
      {lacks.length > 0 && (
        <p>
          {t('Not met', 'No se cumple')}: {lacks.join('; ')}
        </p>
      )}
    </>
  );
}

function Drift({ total, changes }: NonNullable<TimelineEntry['toolChanges']>): VNode {
  const t = useT();
  const more = total - changes.length;
  return (
    <>
      <ToolChanges changes={changes} />
      {more > 0 && <p class="muted small">{t(`and ${more} more`, `y ${more} más`)}</p>}
    </>
  );
}
