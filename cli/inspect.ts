import type { Command } from 'commander';
import { badInput } from '@/lib/errors';
import type { Fact } from '@/lib/formats/facts';
import { ReadOptions } from '@/lib/formats/options';
import { readFile } from '@/lib/formats/read-file';
import { localFiles } from '@/lib/imports/local-files';
import { validate } from '@/lib/validate';
import { type JsonFlag, print } from './output';
import { describeFile, faultOf, withReadOptions } from './read-options';

const SAMPLE_SIZE = 20;

function asStored(fact: Fact): object[] {
  if (fact.kind === 'full-listing') return [];
  if (fact.kind === 'runbook') return [fact.runbook];
  if (fact.kind === 'control') return [fact.row];
  if (fact.kind === 'seen-in-full') return [{ scope: fact.scope, from: fact.from, to: fact.to }];
  if (fact.kind === 'schedules')
    return fact.schedules.map(({ mention, trigger, schedule }) => ({
      pipeline: mention.name,
      trigger,
      ...schedule,
    }));
  const { name, itemId, workspace, workspaceId } = fact.mention;
  const pipeline = { pipeline: name || itemId, workspace: workspace || workspaceId };
  if (fact.kind === 'pipeline') return [{ ...pipeline, itemId }];
  return [
    {
      ...(fact.kind === 'run'
        ? fact.run
        : fact.kind === 'attempt'
          ? fact.attempt
          : fact.kind === 'log'
            ? fact.entry
            : fact.content),
      ...pipeline,
    },
  ];
}

async function inspect(path: string, flags: JsonFlag) {
  const [file] = localFiles([path]);
  if (!file?.named) throw badInput(`${path} is a folder. Name one file.`);
  const sample: object[] = [];
  const report = await readFile(
    file,
    validate(ReadOptions, flags),
    (fact) => void (sample.length < SAMPLE_SIZE && sample.push(...asStored(fact))),
  );
  if (report.format) {
    print({ ...report, sample }, flags, () => [
      ...describeFile(report),
      ...Object.entries(report.mapping).map(([field, column]) => `  ${field} <- ${column}`),
      ...sample.map((row) => JSON.stringify(row)),
    ]);
  }
  const [fault] = faultOf(report, true);
  if (fault) throw badInput(fault);
}

export const inspectCommand = (program: Command) =>
  withReadOptions(program.command('inspect'))
    .description('show how a file would be read, and store nothing')
    .argument('<path>')
    .action(inspect);
