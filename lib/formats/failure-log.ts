import { badInput } from '@/lib/errors';
import { hashOf } from '@/lib/hash';
import { UNLINKED } from './facts';
import { idOf, isGuid, messageText, nameOf, required } from './fields';
import { mention } from './mentions';
import type { TableLayout } from './table-layout';
import { timeOf } from './times';

const EMPTY = /^(na|n\/a|none|null)$/i;
const SUCCESS = /^(succeeded|success|completed)$/i;

function logLayout(
  name: string,
  holds: 'failures' | 'successes',
  columns: Record<string, string>,
  telling: string[],
): TableLayout {
  return {
    name,
    columns,
    recognises: (has) => telling.every(has),
    reader(options) {
      const seen = new Map<string, number>();
      return (rawCell) => {
        const cell = (field: string) => (EMPTY.test(rawCell(field)) ? '' : rawCell(field));
        const runId = idOf(cell('runId'));
        const place = nameOf(cell('workspace'));
        const workspace = options.workspace || (isGuid(place) ? '' : place);
        const rows = cell('rowsCopied');
        const content = {
          failure: holds === 'failures' && !SUCCESS.test(cell('status')),
          pipelineName: nameOf(cell('pipeline')),
          step: nameOf(cell('step')),
          code: messageText(cell('code'), 200),
          message: messageText(cell('message')),
          failureType: nameOf(cell('failureType')),
          status: nameOf(cell('status')),
          item: messageText(cell('item'), 200),
          parameterId: nameOf(cell('parameterId')),
          rowsCopied: /^\d{1,15}$/.test(rows) ? Number(rows) : null,
          loggedAt: timeOf(cell('time') || cell('triggerTime'), options),
        };
        if (!runId && !content.pipelineName) throw badInput('it names neither a run nor a pipeline');

        // Row ids start again in each team's table, so the run is part of the key.
        const identity = hashOf(name, runId ?? [place, content.pipelineName], cell('rowId') || content);
        const rank = cell('rowId') ? 0 : (seen.get(identity) ?? 0);
        if (!cell('rowId')) seen.set(identity, rank + 1);
        const key = `${identity}-${rank}`;
        return {
          kind: 'log',
          mention: mention('log', {
            workspace,
            workspaceId: isGuid(place) ? (idOf(place) ?? '') : '',
            name: content.pipelineName,
          }),
          entry: { key, runId: runId ?? UNLINKED + key, workspace: workspace.toLowerCase(), ...content },
        };
      };
    },
  };
}

const COPY_LOG = {
  parameterId: 'parameter_id',
  workspace: 'DataFactory_Name',
  pipeline: 'Pipeline_Name',
  runId: 'RunId',
  item: 'Source',
  status: 'Execution_Status',
  triggerTime: 'TriggerTime',
};

export const opsPipelineFailures = logLayout(
  'ops_pipeline_failures',
  'failures',
  {
    runId: 'pipeline_run_id',
    pipeline: 'pipeline_name',
    workspace: 'workspace_id',
    step: 'failed_activity',
    code: 'error_code',
    message: 'error_message',
    time: 'logged_at_utc',
  },
  ['runId', 'step'],
);

export const pipelineErrors = logLayout(
  'pipeline_errors',
  'failures',
  {
    ...COPY_LOG,
    rowId: 'error_id',
    code: 'ErrorCode',
    message: 'ErrorDescription',
    time: 'ErrorLoggedTime',
    failureType: 'FailureType',
  },
  ['runId', 'message'],
);

export const pipelineLog = logLayout(
  'pipeline_log',
  'successes',
  { ...COPY_LOG, rowId: 'log_id', rowsCopied: 'rowsCopied', time: 'CopyActivity_End_Time' },
  ['runId', 'rowsCopied'],
);

export const pipelineParameter: TableLayout = {
  name: 'pipeline_parameter',
  columns: { parameterId: 'parameter_id', schema: 'src_schema', table: 'src_name' },
  recognises: (has) => has('parameterId') && has('table'),
  reader:
    ({ workspace = '' }) =>
    (cell) => ({
      kind: 'control',
      row: {
        parameterId: nameOf(required(cell('parameterId'), 'parameter_id')),
        workspace: workspace.toLowerCase(),
        item: nameOf([cell('schema'), required(cell('table'), 'src_name')].filter(Boolean).join('.')),
      },
    }),
};
