import type { VNode } from 'preact';
import { MAX_MESSAGE_LENGTH } from '#support';
import type { SignedIn } from '../access/credentials.js';
import { asOption, Input, Refused, Select, TextArea } from '../forms.js';
import type { Refusal } from '../posted-form.js';
import { kindOptions } from '../wording.js';
import { Csrf, DeskPage } from './desk-page.js';

export function NewCasePage({
  staff,
  checkIds,
  refusal,
}: {
  staff: SignedIn;
  checkIds: string[];
  refusal?: Refusal;
}): VNode {
  const values = refusal?.values ?? {};
  return (
    <DeskPage title="Enter a mailed case" staff={staff}>
      <h1>Enter a mailed case</h1>
      <Refused refusal={refusal} />
      <form class="card narrow" method="post" action="/desk/new-case">
        <Csrf staff={staff} />
        <Input name="server" label="Server’s name" value={values.server} />
        <Input
          name="receivedAt"
          type="datetime-local"
          label="Received (UTC)"
          hint="The deadline runs from then."
          value={values.receivedAt}
        />
        <Input name="email" type="email" label="Sender’s address" value={values.email} />
        <Select
          name="language"
          label="Sender’s language"
          options={[
            ['en', 'English'],
            ['es', 'Spanish'],
          ]}
          value={values.language}
        />
        <Select name="kind" label="Kind" options={kindOptions('en')} value={values.kind} />
        <Select
          name="checkId"
          label="Check"
          options={[['', 'none'], ...checkIds.map(asOption)]}
          value={values.checkId}
        />
        <TextArea name="message" label="Their message" limit={MAX_MESSAGE_LENGTH} value={values.message} />
        <button>Open the case</button>
      </form>
    </DeskPage>
  );
}
