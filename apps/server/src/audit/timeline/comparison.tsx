import type { VNode } from 'preact';
import { type CheckReport, type RecordedRun, type Report, reportOf } from '#verification/core';
import { OUTCOME_TONES } from '../../site/server/outcome.js';
import { MARK_NAMES, MarkPill, pathTo, Stranger, Table, Time, useT, useVisit } from '../../site/ui/index.js';
import { figure, OUTCOMES, SKIP_REASONS } from '../../site/wording.js';

type Pair = [RecordedRun, RecordedRun];

interface CompareFormProps {
  name: string;
  runs: readonly RecordedRun[];
  compared: Pair | null;
}

export function CompareForm({ name, runs, compared }: CompareFormProps): VNode {
  const t = useT();
  const [from, to] = compared ?? runs.slice(-2);
  const choices = [
    { id: 'from', label: t('From', 'Desde'), chosen: from },
    { id: 'to', label: t('To', 'Hasta'), chosen: to },
  ];
  return (
    <form class="card" method="get" action={`${pathTo('timeline', name)}#comparison`}>
      <h2>{t('Compare two runs', 'Compara dos revisiones')}</h2>
      {choices.map(({ id, label, chosen }) => (
        <div class="field">
          <label for={id}>{label}</label>
          <select id={id} name={id}>
            {runs.toReversed().map(({ run }) => (
              <option value={run.runId} selected={run === chosen?.run}>
                {`${run.ranAt.slice(0, 16).replace('T', ' ')} · ${t(MARK_NAMES[run.verdict.status])} · ${run.verdict.score ?? '—'}`}
              </option>
            ))}
          </select>
        </div>
      ))}
      <button class="secondary">{t('Compare', 'Comparar')}</button>
    </form>
  );
}

export function Comparison({ runs }: { runs: Pair }): VNode {
  const { t, language } = useVisit();
  const reports = runs.map((run) => reportOf(run, language));
  const titles = new Map(reports.flatMap(({ checks }) => checks.map(({ id, title }) => [id, title])));
  const title = t('Two runs compared', 'Dos revisiones comparadas');
  return (
    <section class="card" aria-labelledby="comparison">
      <h2 id="comparison">{title}</h2>
      <Table
        label={title}
        columns={[
          t('Check', 'Comprobación'),
          t('From', 'Desde'),
          t('To', 'Hasta'),
          t('Differences', 'Diferencias'),
        ]}
      >
        <tr>
          <th scope="row">{t('Result', 'Resultado')}</th>
          {reports.map((report) => (
            <ResultCell report={report} />
          ))}
          <td>
            <ToolDifferences runs={runs} />
          </td>
        </tr>
        {[...titles].map(([id, name]) => {
          const [from, to] = reports.map(({ checks }) => checks.find((check) => check.id === id));
          return (
            <tr>
              <th scope="row">{name}</th>
              <OutcomeCell check={from} />
              <OutcomeCell check={to} />
              <td>{from && to && <Differences from={from} to={to} />}</td>
            </tr>
          );
        })}
      </Table>
    </section>
  );
}

function ResultCell({ report }: { report: Report }): VNode {
  const t = useT();
  return (
    <td>
      <MarkPill mark={report.status} /> {report.score ?? '—'}
      <span class="hint">
        <Time at={report.ranAt} exact />, {t('policy', 'política')} {report.policyVersion}
      </span>
    </td>
  );
}

function OutcomeCell({ check }: { check: CheckReport | undefined }): VNode {
  const t = useT();
  if (!check) return <td>—</td>;
  const { outcome, skipReason, earned, weight } = check;
  return (
    <td>
      <span class={`pill ${OUTCOME_TONES[outcome]}`}>{t(OUTCOMES[outcome])}</span>{' '}
      <span class="small">{skipReason ? t(SKIP_REASONS[skipReason]) : `${t(figure(earned))}/${weight}`}</span>
    </td>
  );
}

function Differences({ from, to }: { from: CheckReport; to: CheckReport }): VNode {
  const t = useT();
  const onlyIn = (one: CheckReport, other: CheckReport): CheckReport['findings'] =>
    one.findings.filter(({ id }) => !other.findings.some((finding) => finding.id === id));
  const newEvidence = to.evidence.filter(
    ({ digest }) => !from.evidence.some((cited) => cited.digest === digest),
  );
  return (
    <>
      {onlyIn(to, from).map(({ message }) => (
        <Difference label={t('New finding', 'Hallazgo nuevo')} detail={message} />
      ))}
      {onlyIn(from, to).map(({ id, message }) => (
        <Difference
          label={
            to.waived.some((each) => each.id === id) ? t('Waived', 'Anulado') : t('Gone', 'Ya no aparece')
          }
          detail={message}
        />
      ))}
      {newEvidence.map(({ digest, kind }) => (
        <div class="small">
          {t('Other evidence', 'Otra prueba')}: <a href={`/api/v1/evidence/${digest}`}>{kind}</a>
        </div>
      ))}
    </>
  );
}

/** Only where both runs saw a tool list: a sign-in wall removes no tool. */
function ToolDifferences({ runs }: { runs: Pair }): VNode | null {
  const t = useT();
  const [from, to] = runs.map(({ judgement }) => judgement.tools?.names);
  if (!from || !to) return null;
  const added = to.filter((name) => !from.includes(name)).join(', ');
  const removed = from.filter((name) => !to.includes(name)).join(', ');
  return (
    <>
      {added && <Difference label={t('Tools added', 'Herramientas añadidas')} detail={added} />}
      {removed && <Difference label={t('Tools removed', 'Herramientas eliminadas')} detail={removed} />}
    </>
  );
}

function Difference({ label, detail }: { label: string; detail: string }): VNode {
  return (
    <div class="small">
      <strong>{label}:</strong> <Stranger text={detail} />
    </div>
  );
}
