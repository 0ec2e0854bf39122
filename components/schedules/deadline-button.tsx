import { type View, listCurrentPipelines } from '@/lib/view/view';
import { DialogButton } from '../ui/dialog';
import { DeadlineForm } from './deadline-form';

export function DeadlineButton({ view, pipelineId }: { view: View; pipelineId?: string }) {
  return (
    <DialogButton
      label="Declare a deadline"
      title="Declare a deadline"
      description="From now on, the pipeline is overdue if no run has finished by this time."
    >
      <DeadlineForm
        timeZone={view.settings.timeZone}
        pipeline={
          pipelineId ?? listCurrentPipelines(view).map(({ id, name, workspace }) => ({ id, name, workspace }))
        }
      />
    </DialogButton>
  );
}
