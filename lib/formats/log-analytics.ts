import { dig, textAt } from '@/lib/json';
import { readActivityRun } from './activity-runs';
import type { JsonFormat } from './json-format';

/** An `ADFActivityRun` row, with its columns as they are or gathered under Activity, Pipeline and Failure. */
export const logAnalyticsActivities: JsonFormat = {
  name: 'log-analytics-activity-runs',
  recognises: (record) =>
    !!dig(record, 'TimeGenerated') && !!(dig(record, 'ActivityName') ?? dig(record, 'Activity', 'Name')),
  read(record, context) {
    const column = (group: string, name: string) =>
      textAt(record, group + name) || textAt(record, group, name);
    const failure = (name: string) => textAt(record, name) || textAt(record, 'Failure', name);
    return readActivityRun(
      {
        id: textAt(record, 'ResourceId'),
        pipelineName: column('Pipeline', 'Name'),
        pipelineRunId: column('Pipeline', 'RunId'),
        activityName: column('Activity', 'Name'),
        activityType: column('Activity', 'Type'),
        activityRunId: column('Activity', 'RunId'),
        activityRunStart: textAt(record, 'Start'),
        activityRunEnd: textAt(record, 'End'),
        status: textAt(record, 'Status'),
        input: dig(record, 'Input'),
        output: dig(record, 'Output'),
        effectiveIntegrationRuntime: textAt(record, 'EffectiveIntegrationRuntime'),
        error: {
          errorCode: failure('ErrorCode'),
          message: failure('ErrorMessage'),
          failureType: column('Failure', 'Type'),
        },
      },
      context,
    );
  },
};
