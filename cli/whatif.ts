import type { Command } from 'commander';
import { parseDefinition } from '@/lib/engine/definition';
import { simulate } from '@/lib/engine/simulate';
import { badInput } from '@/lib/errors';
import type { Fact } from '@/lib/formats/facts';
import { readFile } from '@/lib/formats/read-file';
import { localFiles } from '@/lib/imports/local-files';
import { type JsonFlag, print } from './output';

interface Flags extends JsonFlag {
  fail?: string[];
  branch?: string[];
  pipeline?: string;
}

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

function parseBranch(text: string): [string, string] {
  const at = text.indexOf('=');
  if (at < 1) throw badInput(`--branch takes STEP=VALUE, not "${text}".`);
  return [text.slice(0, at), text.slice(at + 1)];
}

async function readDefinition(path: string, wanted: string | undefined) {
  const found: Extract<Fact, { kind: 'definition' }>[] = [];
  const reasons: string[] = [];
  for (const file of localFiles([path])) {
    const { rejected, error, format } = await readFile(
      file,
      {},
      (fact) => void (fact.kind === 'definition' && found.push(fact)),
    );
    reasons.push(rejected[0]?.reason ?? (format || !error?.startsWith('Not a kind') ? (error ?? '') : ''));
  }
  if (!found.length)
    throw badInput(
      `${path} holds no pipeline definition that can be read. ${reasons.find(Boolean) ?? ''}`.trim(),
    );
  const [only, another] = found.filter(({ mention }) => !wanted || mention.name === wanted);
  if (!only || another)
    throw badInput(
      `Choose one of the pipelines in ${path} with --pipeline: ${found.map(({ mention }) => mention.name).join(', ')}`,
    );
  return parseDefinition(only.content);
}

async function whatIf(path: string, { fail = [], branch = [], pipeline, ...flags }: Flags) {
  const result = simulate(await readDefinition(path, pipeline), {
    fail,
    branches: Object.fromEntries(branch.map(parseBranch)),
  });
  const list = (steps: string[]) => steps.join(', ') || 'none';
  print(result, flags, ({ status, ran, failed, skipped }) => [
    `The run ends ${status}.${status === 'Succeeded' && failed.length ? ' The failure is swallowed.' : ''}`,
    `  Ran: ${list(ran)}`,
    `  Failed: ${list(failed)}`,
    `  Skipped: ${list(skipped)}`,
  ]);
}

export const whatifCommand = (program: Command) =>
  program
    .command('whatif')
    .description('work out how a pipeline ends if some of its activities fail')
    .argument('<file>', 'a pipeline definition, an ARM template or a .DataPipeline folder')
    .option('--fail <step>', 'an activity that fails; may be repeated', collect)
    .option('--branch <step=value>', 'what an If or a Switch finds; may be repeated', collect)
    .option('--pipeline <name>', 'which pipeline, when the file holds several')
    .option('--json', 'print JSON')
    .action(whatIf);
