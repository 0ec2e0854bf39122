'use client';

import { ButtonLink } from '@/components/ui/button';
import { Checkbox, Field, Input } from '@/components/ui/field';
import { ApiForm } from '@/components/ui/form';
import type { Field as Setting } from '@/lib/intake/connectors/source-fields';
import type { EditableSource } from '@/lib/intake/sources/save';
import { useSettings } from './use-settings';

interface Props {
  kind: string;
  fields: Setting[];
  /** Left out for a new source. */
  source?: EditableSource;
}

export function SourceForm({ kind, fields, source }: Props) {
  const { controls, advancedControls, testButton, checks, forgetTest } = useSettings(fields, source, {
    label: 'Test connection',
    url: '/api/v1/sources/test',
    kind,
  });
  return (
    <div onChange={forgetTest}>
      <ApiForm
        method={source ? 'PUT' : 'POST'}
        url={source ? `/api/v1/sources/${source.id}` : '/api/v1/sources'}
        fixed={{ kind }}
        submit={source ? 'Save' : 'Add source'}
        next="/sources"
        actions={
          <>
            {testButton}
            <ButtonLink look="quiet" href="/sources">
              Cancel
            </ButtonLink>
          </>
        }
      >
        <Field label="Name" hint="What this source is called in Failpath.">
          <Input name="name" required maxLength={100} autoComplete="off" defaultValue={source?.name} />
        </Field>
        {controls}
        {source && <Checkbox name="paused" label="Pause syncing" defaultChecked={source.paused} />}
        <details>
          <summary className="cursor-pointer text-[13px] font-medium">Advanced</summary>
          <div className="mt-3 space-y-4">
            <Field label="Minutes between syncs">
              <Input
                name="everyMinutes"
                type="number"
                min={1}
                max={1440}
                required
                defaultValue={source?.everyMinutes ?? 5}
              />
            </Field>
            {advancedControls}
          </div>
        </details>
        {checks}
      </ApiForm>
    </div>
  );
}
