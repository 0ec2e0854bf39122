import { hashOf } from '@/lib/hash';
import { fieldOf, isFiller } from './cells';
import { type Fact, UNLINKED } from './facts';
import { idOf, isGuid, messageText, nameOf } from './fields';
import { isFailure } from './log-status';
import { LOG_FIELDS, type LogField, type Mapping, columnOf, indexIn, loosely, sourceText } from './mapping';
import { mention } from './mentions';
import type { ReadOptions } from './options';
import type { Ranks } from './ranks';
import type { Table } from './table-layout';
import { timeOf } from './times';

const known = (text: string) => (/^(unknown|[0-]{32,36})$/i.test(text) ? '' : text);

/** Some logs join every step's message with bars, though most are empty. */
const withoutEmptyParts = (message: string) =>
  message.startsWith('|') || message.endsWith('|')
    ? message
        .split('|')
        .map((part) => part.trim())
        .filter((part) => part && !isFiller(part))
        .join(' | ')
    : message;

/** Reads the rows of a failure log by a mapping whose columns are all in the header. */
export function logTable(format: string, mapping: Mapping, header: string[], ranks: Ranks): Table {
  const sources = new Map(
    LOG_FIELDS.flatMap((field) => {
      const source = mapping.columns[field];
      return source ? [[field, { source, index: indexIn(header, columnOf(source)) }] as const] : [];
    }),
  );
  const rowIdColumn = loosely(sourceText(mapping.columns.rowId ?? ''));

  function read(cells: string[], options: ReadOptions): Fact {
    const whole = (field: LogField) => cells[sources.get(field)?.index ?? -1] ?? '';
    function cell(field: LogField) {
      const source = sources.get(field)?.source;
      const text = typeof source === 'object' ? fieldOf(whole(field), source.field) : whole(field);
      return isFiller(text) ? '' : text;
    }
    const said = { status: cell('status'), code: cell('code'), message: withoutEmptyParts(cell('message')) };
    const failure = isFailure(mapping, said);
    // JSON that a column's width cut short still holds the error.
    const unparsed = failure && typeof mapping.columns.message === 'object' && !isFiller(whole('message'));
    const times = {
      timeZone: options.timeZone ?? mapping.timeZone,
      dateOrder: options.dateOrder ?? mapping.dateOrder,
    };
    const runId = idOf(known(cell('runId')));
    const place = nameOf(known(cell('workspace')));
    const workspace = options.workspace || (isGuid(place) ? '' : place);
    const rows = /^(\d{1,15})(\.0+)?$/.exec(cell('rowsCopied').replace(/[,.'\s](?=\d{3}\b)/g, ''))?.[1];
    const content = {
      failure,
      pipelineName: nameOf(known(cell('pipeline')) || (mapping.pipeline ?? '')),
      step: nameOf(known(cell('step'))),
      code: messageText(said.code, 200),
      message: messageText(said.message || (unparsed ? whole('message') : '')),
      failureType: nameOf(cell('failureType')),
      status: nameOf(said.status),
      item: messageText(cell('item') && [cell('schema'), cell('item')].filter(Boolean).join('.'), 200),
      parameterId: nameOf(cell('parameterId')),
      rowsCopied: rows ? Number(rows) : null,
      loggedAt: timeOf(cell('time'), times) ?? timeOf(cell('startTime'), times),
    };

    // Row ids start again in each table, so the run, or else the whole row, is part of the key.
    const rowId = cell('rowId') && [rowIdColumn, cell('rowId').toLowerCase()];
    const about = runId ?? [place.toLowerCase(), content.pipelineName || content];
    const identity = hashOf(about, rowId || content);
    const key = `${identity}-${rowId ? 0 : ranks.next(identity)}`;
    return {
      kind: 'log',
      mention: mention('log', {
        workspace,
        workspaceId: isGuid(place) ? place.toLowerCase() : '',
        name: content.pipelineName,
      }),
      entry: { key, runId: runId ?? UNLINKED + key, workspace: workspace.toLowerCase(), ...content },
    };
  }

  return {
    format,
    mapping: Object.fromEntries([...sources].map(([field, { source }]) => [field, sourceText(source)])),
    logMapping: mapping,
    timeColumns: mapping.dateOrder
      ? []
      : (['time', 'startTime'] as const).flatMap((field) => sources.get(field)?.index ?? []),
    read,
  };
}
