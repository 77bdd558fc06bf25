import type { VNode } from 'preact';
import { type CaseFile, type Decision, MAX_REASON_LENGTH } from '#support';
import { Notice, Stranger, Time } from '../../site/ui/index.js';
import type { SignedIn } from '../access/credentials.js';
import { Hidden, Input, Quoted, Select, TextArea } from '../forms.js';
import type { Refusal } from '../posted-form.js';
import { Csrf } from './desk-page.js';

export const DECISIONS: Record<Decision, string> = {
  dismiss: 'Dismiss the case',
  recheck: 'Run the checks again',
  correct: 'Correct: waive findings',
  suspend: 'Suspend the listing',
  reinstate: 'Reinstate the listing',
  remove: 'Remove the listing',
};

interface FormProps {
  staff: SignedIn;
  file: CaseFile;
  refusal?: Refusal;
}

export function RulingForm({ staff, file, refusal }: FormProps): VNode {
  const { proposal, findings } = file;
  const proposed = proposal && {
    decision: proposal.decision,
    reason: proposal.reason,
    expiresAt: proposal.expiresAt?.slice(0, 16),
  };
  const refused = refusal?.values.decision === undefined ? undefined : refusal;
  const values = refused?.values ?? proposed;
  const ticked = refused ? (refused.ticked.findingIds ?? []) : proposal?.findingIds;
  return (
    <form class="card" method="post" action={`/desk/cases/${file.id}/preview`}>
      <h2>Ruling</h2>
      {proposal && (
        <Notice tone="warn">
          {proposal.proposedBy} proposed this correction. A second person must confirm it.
        </Notice>
      )}
      <Csrf staff={staff} />
      <Hidden fields={{ rulingsSeen: String(file.rulings.length) }} />
      <Select name="decision" label="Decision" options={Object.entries(DECISIONS)} value={values?.decision} />
      {findings.length > 0 && (
        <>
          <fieldset>
            <legend>Findings that a correction waives</legend>
            {findings.map(({ id, checkId, severe, message, disputed, isNew }) => (
              <label>
                <input
                  type="checkbox"
                  name="findingIds"
                  value={id}
                  checked={ticked?.includes(id) ?? disputed}
                />
                <span>
                  {checkId}: <Stranger text={message} /> {severe && <span class="pill tone-bad">severe</span>}{' '}
                  {isNew && <span class="pill tone-warn">found since</span>}
                </span>
              </label>
            ))}
          </fieldset>
          <Input
            name="expiresAt"
            type="datetime-local"
            label="The correction ends (UTC, optional)"
            value={values?.expiresAt}
            optional
          />
        </>
      )}
      <Reason value={values?.reason} />
      <button>Preview the ruling</button>
    </form>
  );
}

export function ReinstatementForm({ staff, file, refusal }: FormProps): VNode {
  return (
    <form class="card" method="post" action={`/desk/cases/${file.id}/preview`}>
      <h2>{DECISIONS.reinstate}</h2>
      <Csrf staff={staff} />
      <Hidden fields={{ decision: 'reinstate', rulingsSeen: String(file.rulings.length) }} />
      <Reason value={refusal?.values.reason} />
      <button>Preview the ruling</button>
    </form>
  );
}

function Reason({ value }: { value: string | undefined }): VNode {
  const hint = 'Public, and kept for ever. Name nobody.';
  return <TextArea name="reason" label="Reason" hint={hint} limit={MAX_REASON_LENGTH} value={value} />;
}

export function Rulings({ file }: { file: CaseFile }): VNode {
  return (
    <>
      {file.rulings.map(({ decision, reason, ruledBy, at }) => (
        <section class="card">
          <h2>Ruled: {decision}</h2>
          <Quoted text={reason} />
          <p class="muted small">
            {ruledBy.join(' and ')} · <Time at={at} exact />
          </p>
        </section>
      ))}
    </>
  );
}
