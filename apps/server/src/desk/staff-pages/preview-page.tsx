import type { VNode } from 'preact';
import type { Outlook, Preview, RulingRequest } from '#support';
import { MarkPill, Notice } from '../../site/ui/index.js';
import type { SignedIn } from '../access/credentials.js';
import { Hidden, Quoted } from '../forms.js';
import { Csrf, DeskPage } from './desk-page.js';
import { DECISIONS } from './ruling-form.js';

interface PreviewPageProps {
  staff: SignedIn;
  id: string;
  request: RulingRequest & { rulingsSeen: number };
  preview: Preview;
}

export function PreviewPage({ staff, id, request, preview }: PreviewPageProps): VNode {
  const { decision, reason, expiresAt, rulingsSeen } = request;
  return (
    <DeskPage title={`Ruling on ${id}`} staff={staff}>
      <p class="eyebrow">Case {id}</p>
      <h1>{DECISIONS[decision]}</h1>
      <form class="card narrow" method="post" action={`/desk/cases/${id}/resolution`}>
        <dl class="facts">
          <Effect label="Now" outlook={preview.before} />
          <Effect label="After this ruling" outlook={preview.after} />
          <dt>Findings waived</dt>
          <dd>{preview.findingIds.length}</dd>
          <dt>Public reason</dt>
          <dd>
            <Quoted text={reason} />
          </dd>
        </dl>
        {preview.needsSecondPerson && (
          <Notice tone="warn">
            This waives a severe finding, so it takes effect once two people have confirmed it.
          </Notice>
        )}
        <Csrf staff={staff} />
        <Hidden
          fields={{ decision, reason, expiresAt: expiresAt?.slice(0, 16), rulingsSeen: String(rulingsSeen) }}
        />
        {preview.findingIds.map((findingIds) => (
          <Hidden fields={{ findingIds }} />
        ))}
        <div class="actions">
          <button>Confirm the ruling</button>
          <a href={`/desk/cases/${id}`}>Cancel</a>
        </div>
      </form>
    </DeskPage>
  );
}

function Effect({ label, outlook }: { label: string; outlook: Outlook }): VNode {
  return (
    <>
      <dt>{label}</dt>
      <dd>
        <MarkPill mark={outlook.mark} /> score {outlook.score ?? 'none'}
      </dd>
    </>
  );
}
