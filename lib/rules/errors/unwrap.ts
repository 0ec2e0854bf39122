import { decodeHTMLStrict } from 'entities';
import { createAnswerCache } from '@/lib/base/answer-cache';

const WRAPPERS = [
  /^Operation on target (.{1,400}?) failed: */s,
  /^Activity failed because an inner activity failed; Inner activity name: (.{1,400}?), Error: */s,
  /^Fabric pipeline execution failed, error message received from failing pipeline - '?/,
];

export interface Unwrapped {
  /** The steps that the wrappers name, outermost first. */
  steps: string[];
  message: string;
}

/** Takes off what containers and parents put around an error. */
export function unwrapError(wrapped: string): Unwrapped {
  const steps: string[] = [];
  let message = wrapped.trim();
  for (;;) {
    const match = WRAPPERS.map((wrapper) => wrapper.exec(message)).find(Boolean);
    if (!match) return { steps, message };
    if (match[1]) steps.push(match[1]);
    message = message
      .slice(match[0].length, match[0].endsWith("'") && message.endsWith("'") ? -1 : undefined)
      .trim();
  }
}

export const blamesInnerStep = (message: string) =>
  /^Operation on target |an inner activity failed/.test(message);

/** The code that a connector writes inside its message. */
export const findInnerCode = (message: string) => /\bErrorCode(?:=|: ')([\w.-]+)/.exec(message)?.[1] ?? '';

function notebookError(message: string): string | undefined {
  const asText = /Error name - (.*?), Error value - (.*?)(?:' ?:? *)?$/s.exec(message);
  const asJson = /"errorName":"(.*?)","errorValue":"((?:[^"\\]|\\.)*)/s.exec(message);
  const [, name, value] = asText ?? asJson ?? [];
  return value === undefined
    ? undefined
    : `${name}: ${asText ? value : value.replaceAll('\\n', '\n').replace(/\\(.)/g, '$1')}`;
}

function connectorError(message: string): string | undefined {
  const parts = [
    ...message.matchAll(/'Type=[\w.]*,Message=(.*?)(?:,Source=[\w. ]*,(SqlErrorNumber=\d+)?|$)/gs),
  ];
  if (!parts.length) return undefined;
  const lead = message
    .slice(0, parts[0]?.index)
    .replace(/Failure happened on '\w+' side\.|ErrorCode=[\w.-]+,/g, '');
  const texts = [lead, ...parts.flatMap(([, text, number]) => [text, number])]
    .map((text) => text?.trim())
    .filter(Boolean);
  return [...new Set(texts)].join(' ') || undefined;
}

function buildSummary(message: string): string {
  const inner =
    (/^Notebook execution failed/.test(message) ? notebookError(message) : connectorError(message)) ??
    message;
  return decodeHTMLStrict(inner)
    .replace(/\n[ \t]+at [\w$.<>]+ ?\(.*/g, '')
    .replace(/Traceback \(most recent call last\):(?:\n[ \t]+.*)+/g, '')
    .replace(/;(?: line \d+ pos \d+;)?\n'?[A-Z]\w+ \[.*/s, '') // Spark's query plan
    .replace(/\s+/g, ' ')
    .trim();
}

const recallSummary = createAnswerCache<string>();

/** The words of an unwrapped error, without the service's boilerplate or a stack trace. */
export const summariseError = (message: string) => recallSummary(message, () => buildSummary(message));
