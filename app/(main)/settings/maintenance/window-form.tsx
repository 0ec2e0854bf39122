import { pick } from 'es-toolkit';
import { Field, Input, Options, Select, Textarea } from '@/components/ui/field';
import { ApiForm } from '@/components/ui/form';

const COVER_LABELS = { workspace: 'Workspaces', pipelines: 'Pipelines', team: 'Teams', gateway: 'Gateways' };
export const REPEAT_LABELS = {
  never: 'Once',
  daily: 'Every day',
  weekly: 'Every week',
  monthly: 'Every month',
};

export const WindowForm = ({ timeZone, isLimited }: { timeZone: string; isLimited: boolean }) => (
  <ApiForm url="/api/v1/maintenance" submit="Declare" done="The maintenance window is declared.">
    <Field label="What is the work?">
      <Input name="reason" required maxLength={200} placeholder="Patching the gateway" />
    </Field>
    <Field label="It covers">
      <Select name="covers">
        <Options labels={isLimited ? pick(COVER_LABELS, ['workspace', 'pipelines']) : COVER_LABELS} />
      </Select>
    </Field>
    <Field
      label="Their names"
      hint={`One on each line, with * for any text. A pipeline’s name covers it in ${isLimited ? 'all your workspaces' : 'every workspace'}, unless you write workspace/pipeline.`}
    >
      <Textarea name="names" data-list required rows={2} />
    </Field>
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Starts" hint={`In ${timeZone}.`}>
        <Input name="startsAt" type="datetime-local" required />
      </Field>
      <Field label="Ends">
        <Input name="endsAt" type="datetime-local" required />
      </Field>
    </div>
    <Field label="How often">
      <Select name="repeats">
        <Options labels={REPEAT_LABELS} />
      </Select>
    </Field>
  </ApiForm>
);
