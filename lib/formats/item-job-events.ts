import { dig, textAt } from '@/lib/json';
import { idOf, nameOf, required } from './fields';
import type { JsonFormat } from './json-format';
import { mention } from './mentions';
import { timeOf } from './times';

/** Fabric workspace monitoring's `ItemJobEventLogs`: the jobs of every kind of item, with no steps and no errors. */
export const itemJobEvents: JsonFormat = {
  name: 'item-job-event-logs',
  isEvent: true,
  recognises: (record) => ['JobInstanceId', 'JobStatus', 'ItemId'].every((key) => !!dig(record, key)),
  ignores(record) {
    const kind = textAt(record, 'ItemKind') || textAt(record, 'JobType');
    return kind && !/pipeline/i.test(kind) ? 'jobs of items that are not pipelines' : undefined;
  },
  read(record, context) {
    const time = (key: string) => timeOf(textAt(record, key), context);
    const trigger = nameOf(textAt(record, 'JobInvokeType'));
    return {
      kind: 'run',
      // The API's word on the same run has the error, so it wins.
      updatedAt: null,
      mention: mention('run', {
        service: 'fabric',
        workspace: context.workspace || nameOf(textAt(record, 'WorkspaceName')),
        workspaceId: idOf(textAt(record, 'WorkspaceId')) ?? '',
        itemId: required(idOf(textAt(record, 'ItemId')), 'ItemId'),
        name: nameOf(textAt(record, 'ItemName')),
      }),
      run: {
        id: required(idOf(textAt(record, 'JobInstanceId')), 'JobInstanceId'),
        status: nameOf(required(textAt(record, 'JobStatus'), 'JobStatus')),
        startedAt: required(
          time('JobStartTime') ?? time('JobScheduleTime') ?? time('Timestamp'),
          'JobStartTime',
        ),
        endedAt: time('JobEndTime'),
        message: '',
        errorCode: '',
        groupId: null,
        parentRunId: null,
        callerId: '',
        trigger,
        manual: /^(manual|on ?demand)$/i.test(trigger),
        parameters: null,
      },
    };
  },
};
