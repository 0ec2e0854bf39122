import { WEEKDAYS } from '@/lib/formats/schedule';
import type { View } from '@/lib/view';
import { DialogButton } from '../ui/dialog';
import { Checkbox, Field, Input, Select } from '../ui/field';
import { ApiForm } from '../ui/form';

async function PipelineField({ view }: { view: View }) {
  const pipelines = (await view.client.pipeline.findMany({ where: { mergedIntoId: null } })).sort(
    (a, b) => a.workspace.localeCompare(b.workspace, 'en') || a.name.localeCompare(b.name, 'en'),
  );
  const workspaces = new Set(pipelines.map(({ workspace }) => workspace));
  return (
    <Field label="Pipeline">
      <Select name="pipelineId" required defaultValue="">
        <option value="">Choose one</option>
        {[...workspaces].map((workspace) => (
          <optgroup key={workspace} label={workspace}>
            {pipelines
              .filter((pipeline) => pipeline.workspace === workspace)
              .map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
          </optgroup>
        ))}
      </Select>
    </Field>
  );
}

export function DeadlineButton({ view, pipelineId }: { view: View; pipelineId?: string }) {
  const { timeZone } = view.settings;
  return (
    <DialogButton
      label="Declare a deadline"
      title="Declare a deadline"
      description="From now on, the pipeline is overdue if no run has finished by this time."
    >
      <ApiForm url="/api/v1/deadlines" submit="Declare" done="The deadline is declared.">
        {pipelineId ? (
          <input type="hidden" name="pipelineId" value={pipelineId} />
        ) : (
          <PipelineField view={view} />
        )}
        <div className="grid grid-cols-2 gap-4">
          <Field label="Finished by">
            <Input name="time" type="time" required defaultValue="07:00" />
          </Field>
          <Field label="Time zone">
            <Select name="zone" defaultValue={timeZone}>
              {[...new Set([timeZone, 'UTC', ...Intl.supportedValuesOf('timeZone')])].map((zone) => (
                <option key={zone}>{zone}</option>
              ))}
            </Select>
          </Field>
        </div>
        <fieldset className="flex flex-wrap gap-x-4 gap-y-1.5">
          <legend className="mb-1 text-[13px] font-medium">Days</legend>
          {WEEKDAYS.map((day) => (
            <Checkbox key={day} name="weekdays" value={day} label={day} defaultChecked />
          ))}
        </fieldset>
        <Field
          label="Hours before it in which a run counts"
          hint="So that yesterday’s late run does not pass for today’s."
        >
          <Input
            name="withinHours"
            type="number"
            min={1}
            max={168}
            required
            defaultValue={12}
            className="w-24"
          />
        </Field>
      </ApiForm>
    </DialogButton>
  );
}
