import { dig, isObject, textAt } from '@/lib/json';
import type { Run } from './facts';
import { idOf, messageText, nameOf, required } from './fields';
import type { JsonFormat } from './json-format';
import { mention, workspaceOf } from './mentions';
import { redactDeep } from './redact';
import { timeOf } from './times';

/** Arrays and objects come as JSON text, whose keys can name secrets too. */
function unpack(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

function parametersOf(given: unknown): Run['parameters'] {
  if (!isObject(given)) return null;
  const unpacked = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, unpack(value)]));
  const entries = Object.entries(redactDeep(unpacked) as object).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(
    entries.map(([name, value]) => [
      name,
      messageText(typeof value === 'string' ? value : JSON.stringify(value), 4000),
    ]),
  );
}

/** Data Factory and Synapse `queryPipelineRuns`. */
export const pipelineRuns: JsonFormat = {
  name: 'pipeline-runs',
  recognises: (record) => dig(record, 'pipelineName') !== undefined && dig(record, 'runStart') !== undefined,
  read(record, { workspace }) {
    const updatedAt = timeOf(textAt(record, 'lastUpdated'));
    const invokedBy = dig(record, 'invokedBy');
    return {
      kind: 'run',
      updatedAt,
      mention: mention('run', {
        ...workspaceOf(textAt(record, 'id'), workspace),
        name: nameOf(required(textAt(record, 'pipelineName'), 'pipelineName')),
      }),
      run: {
        id: required(idOf(textAt(record, 'runId')), 'runId'),
        status: nameOf(required(textAt(record, 'status'), 'status')),
        // A queued run has not started yet.
        startedAt: required(timeOf(textAt(record, 'runStart')) ?? updatedAt, 'runStart'),
        endedAt: timeOf(textAt(record, 'runEnd')),
        message: messageText(textAt(record, 'message')),
        errorCode: '',
        groupId: idOf(textAt(record, 'runGroupId')),
        parentRunId: idOf(textAt(invokedBy, 'pipelineRunId')),
        callerId: nameOf(textAt(invokedBy, 'id')).toLowerCase(),
        trigger: nameOf(textAt(invokedBy, 'name')),
        manual: (textAt(invokedBy, 'invokedByType') || textAt(invokedBy, 'name')) === 'Manual',
        parameters: parametersOf(dig(record, 'parameters')),
      },
    };
  },
};
