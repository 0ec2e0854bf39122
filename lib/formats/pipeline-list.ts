import { textAt } from '@/lib/json';
import { idOf, nameOf, required } from './fields';
import type { JsonFormat } from './json-format';
import { mention } from './mentions';

/** Fabric's list of a workspace's pipelines, which gives the ids in its runs their names. */
export const pipelineList: JsonFormat = {
  name: 'pipeline-list',
  recognises: (record) => textAt(record, 'type') === 'DataPipeline' && !!textAt(record, 'displayName'),
  read: (record, { workspace, seenAt }) => ({
    kind: 'pipeline',
    seenAt,
    mention: mention('list', {
      service: 'fabric',
      workspace,
      workspaceId: idOf(textAt(record, 'workspaceId')) ?? '',
      itemId: required(idOf(textAt(record, 'id')), 'id'),
      name: nameOf(textAt(record, 'displayName')),
    }),
  }),
};
