import { flatMap, pickBy, sum } from 'es-toolkit';
import { memoizeByText } from '@/lib/base/collections';
import { readRowEffectParts, readRowLabels } from '@/lib/rules/effects/row';
import { isReadOnly, getStepKind } from '@/lib/rules/definitions/step-kinds';
import { getPath, isObject, listAt, numberAt, getText } from '@/lib/base/json';
import { readExitValue } from '@/lib/rules/formats/exit-values/exit-value';
import { readCallDetails, readJobDetails } from './call-details';
import { getStartedKind } from '@/lib/rules/facts/item-kinds';
import type { AttemptDetails } from '@/lib/rules/facts/facts';
import { cleanMessage } from '@/lib/rules/values/fields';
import { isPassedError, hashQuestion } from './input-signs';
import { isSecretName } from '@/lib/base/redaction/redact';

const ITEM_KEYS = [
  /^item(_?name)?$/i,
  /^source$/i,
  /table|entity|file|object|dataset/i,
  /source|item|name$/i,
];
const ANY_KEY = [...ITEM_KEYS, /./];

const mayNameItem = memoizeByText(
  (key) => !isSecretName(key) && !/pipeline|activity|error|message/i.test(key),
);

const label = memoizeByText((text) => cleanMessage(text, 50));
const targetName = memoizeByText((text) => cleanMessage(text, 400));
const short = memoizeByText((text) => (text ? cleanMessage(text, 200) : undefined));

/** The value most likely to name a loop's item. A stored procedure's parameters wrap theirs in `value`. */
function likelyItem(values: unknown, keys: RegExp[]): string {
  if (!isObject(values)) return '';
  const names = Object.keys(values).filter(mayNameItem);
  for (const pattern of keys) {
    for (const name of names) {
      const text = pattern.test(name) && (getText(values[name]) || getText(values[name], 'value'));
      if (text) return text;
    }
  }
  return '';
}

function copiedFrom(source: unknown): string {
  if (!source) return '';
  const dataset = getPath(source, 'datasetSettings', 'typeProperties');
  const query =
    getText(source, 'sqlReaderQuery') || getText(source, 'oracleReaderQuery') || getText(source, 'query');
  return (
    [getText(dataset, 'schema'), getText(dataset, 'table')].filter(Boolean).join('.') ||
    getText(dataset, 'location', 'fileName') ||
    getText(source, 'storeSettings', 'wildcardFileName') ||
    (/\bfrom\s+([\w.[\]"]+)/i.exec(query)?.[1]?.replace(/[[\]"]/g, '') ?? '')
  );
}

const itemOf = (properties: unknown, input: unknown) =>
  likelyItem(properties, ANY_KEY) ||
  copiedFrom(getPath(input, 'source')) ||
  likelyItem(
    getPath(input, 'parameters') ??
      getPath(input, 'storedProcedureParameters') ??
      getPath(input, 'baseParameters'),
    ITEM_KEYS,
  ) ||
  // Only a GET: the address of a POST may be a webhook, which is a secret.
  (/^get$/i.test(getText(input, 'method')) ? (getText(input, 'url').split('?')[0] ?? '') : '');

const billingOf = (reference: unknown) =>
  flatMap(listAt(reference, 'billableDuration'), (line) => {
    const quantity = numberAt(line, 'duration');
    const activityType = label(getText(reference, 'activityType'));
    return quantity === undefined
      ? []
      : [{ activityType, meter: label(getText(line, 'meterType')), quantity }];
  });

/** A Copy job counts each of its tables apart. The total is known only if every one gives a count. */
function rowCount(output: unknown, key: string): number | undefined {
  const counts = listAt(output, 'value').map((table) => numberAt(table, 'output', key));
  const whole = counts.length > 0 && counts.every((count) => count !== undefined);
  return numberAt(output, key) ?? (whole ? sum(counts) : undefined);
}

/** Input and output hold customers' data, so only these fields are kept. */
export function readActivityDetails(record: unknown, input: unknown, output: unknown): AttemptDetails | null {
  const waits = getPath(input, 'waitOnCompletion');
  const billing = billingOf(getPath(output, 'billingReference'));
  const method = getText(input, 'method').toUpperCase();
  const [type, properties] = [getText(record, 'activityType'), getPath(record, 'userProperties')];
  const [kind, started] = [getStepKind(type), getStartedKind(type)];
  const details: AttemptDetails = {
    item: short(itemOf(properties, input)),
    method: short(method),
    question: isReadOnly(kind, method) ? hashQuestion(input) : undefined,
    passedError: isPassedError(input) || undefined,
    itemCount: numberAt(input, 'itemsCount'),
    waits: typeof waits === 'boolean' ? waits : undefined,
    ...(kind === 'call' && readCallDetails(input, output)),
    ...(started && readJobDetails(started, input, output)),
    exitValue: readExitValue(output),
    does: readRowEffectParts(type, input, properties, targetName),
    labels: readRowLabels(properties, targetName),
    rowsRead: rowCount(output, 'rowsRead'),
    rowsCopied: rowCount(output, 'rowsCopied'),
    rowsSkipped: rowCount(output, 'rowsSkipped'),
    copyUnits: numberAt(output, 'usedDataIntegrationUnits') ?? numberAt(output, 'usedCloudDataMovementUnits'),
    billing: billing.length ? billing : undefined,
    runtime: short(
      getText(output, 'effectiveIntegrationRuntime') || getText(record, 'effectiveIntegrationRuntime'),
    ),
    linkedService: short(getText(record, 'linkedServiceName')),
  };
  const known = pickBy(details, (value) => value !== undefined);
  return Object.keys(known).length ? known : null;
}
