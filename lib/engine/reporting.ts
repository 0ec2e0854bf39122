import { type StepKind, isControl } from './step-kinds';

/** A notifier tells someone, and a logger keeps a record. Neither does the pipeline's own work. */
export type Reporting = 'notifier' | 'logger';

const CHAT_HOST = /webhook\.office\.com|hooks\.slack\.com|chat\.googleapis\.com|events\.pagerduty\.com/i;
const MOVES_DATA = /^(load|copy|get|extract|ingest|import|export|transform|process|merge|refresh|sync)\b/;
const TELLS =
  /\b(notify|notifier|notification|alerts?|e?mail|teams|slack|chat|tell)\b|^send\b.*\b(fail\w*|errors?|start\w*|succe\w+|complet\w+)\b/;
const RECORDS =
  /^((sp|usp|nb|pl|pln) )?(log|logging|logger|record|audit)\b|\b(write|insert|handle|report|update|log)\b.*\b(errors?|fail(ure|ed)?|log)\b|\b(error|failure) (log|handler)|\baudit (pipeline|log)\b|\blog (start|end|success)/;

const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z]+/gi, ' ')
    .trim()
    .toLowerCase();

/** Told from a step's type, its address, and the names of the step and of what it calls. */
export function reportingOf(kind: StepKind, names: string[], url: string): Reporting | null {
  if (kind === 'notify' || (kind === 'web' && CHAT_HOST.test(url))) return 'notifier';
  if (kind === 'copy' || kind === 'dataflow' || isControl(kind)) return null;
  for (const words of names.map(wordsOf)) {
    if (MOVES_DATA.test(words)) return null;
    if (TELLS.test(words) && kind !== 'read') return 'notifier';
    if (RECORDS.test(words)) return 'logger';
  }
  return null;
}
