import { isUserError } from '@/lib/errors';
import { isObject, textAt } from '@/lib/json';
import { activityRuns } from './activity-runs';
import { armResources, isArmTemplate } from './arm-template';
import { definitions } from './definitions';
import { type Finding, type InputFile, headOf, textOf } from './input-file';
import { jobInstances } from './job-instances';
import type { JsonFormat, ReadContext } from './json-format';
import { jsonRecords } from './json-records';
import { logAnalyticsActivities } from './log-analytics';
import type { ReadOptions } from './options';
import { pipelineList } from './pipeline-list';
import { pipelineRuns } from './pipeline-runs';

const FORMATS = [activityRuns, pipelineRuns, jobInstances, pipelineList, definitions, logAnalyticsActivities];

/** A Fabric definition is named by the `.platform` file beside it, or else by its folder. */
export async function fabricName(file: InputFile, options: ReadOptions): Promise<string | undefined> {
  const [name, folder = ''] = file.path.split('/').reverse();
  if (name !== 'pipeline-content.json') return undefined;
  const platform = file.sibling('.platform');
  const [, quoted] =
    /"displayName"\s*:\s*("(?:[^"\\]|\\.)*")/.exec(platform ? await headOf(platform, options, 65_536) : '') ??
    [];
  return quoted ? textAt(JSON.parse(quoted)) : /^(.+)\.DataPipeline$/i.exec(folder)?.[1];
}

/** Tracks the runs whose activity rows can be trusted to be all there. */
class Listings {
  private page = new Set<string>();
  private readonly whole = new Set<string>();
  private readonly damaged = new Set<string>();
  private previous: string[] = [];

  saw(runId: string) {
    this.page.add(runId);
  }

  lostRowOf(record: unknown) {
    this.damaged.add(textAt(record, 'pipelineRunId').toLowerCase());
  }

  endPage(more: boolean) {
    // The last page may be empty, and then it ends the listing of the page before it.
    const runIds = this.page.size ? [...this.page] : this.previous;
    if (!more) runIds.forEach((runId) => this.whole.add(runId));
    this.previous = runIds;
    this.page = new Set();
  }

  finish(): string[] {
    return [...new Set([...this.whole, ...this.page])].filter((runId) => !this.damaged.has(runId));
  }
}

export async function* readJson(file: InputFile, options: ReadOptions): AsyncGenerator<Finding> {
  const context: ReadContext = {
    ...options,
    seenAt: file.modifiedAt,
    pipelineName: await fabricName(file, options),
  };
  const listings = new Listings();
  let format: JsonFormat | undefined;
  let records = 0;

  function* read(record: unknown, line: number): Generator<Finding> {
    const recognised = isObject(record)
      ? FORMATS.find((candidate) => candidate.recognises(record))
      : undefined;
    if (recognised && !format) yield { format: recognised.name, columns: Object.keys(record as object) };
    format = recognised ?? format;
    if (!format || !isObject(record)) {
      listings.lostRowOf(record);
      return yield { rejected: { line, reason: 'not a run, an activity run or a pipeline' } };
    }
    try {
      const fact = format.read(record, context);
      // Log Analytics rows come in no pages, so nothing shows that a run's are all there.
      if (fact.kind === 'attempt' && format === activityRuns) listings.saw(fact.attempt.runId);
      yield { fact };
    } catch (error) {
      if (!isUserError(error)) throw error;
      listings.lostRowOf(record);
      yield { rejected: { line, reason: error.message } };
    }
  }

  for await (const piece of jsonRecords(textOf(file, options))) {
    if ('endOfPage' in piece) {
      listings.endPage(piece.more);
      continue;
    }
    records++;
    const { record, line } = piece;
    for (const inner of isObject(record) && isArmTemplate(record)
      ? armResources(record, 'pipelines')
      : [record])
      yield* read(inner, line);
  }
  if (!records) yield { format: 'empty-list' };
  for (const runId of listings.finish()) yield { fact: { kind: 'full-listing', runId } };
}
