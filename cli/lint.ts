import { readFileSync, writeFileSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { type Command, Option } from 'commander';
import { groupInto } from '@/lib/base/collections';
import { badInput, getErrorMessage } from '@/lib/base/errors';
import type { Runbook } from '@/lib/rules/facts/facts';
import { ENCODINGS } from '@/lib/rules/formats/input/encodings';
import type { ReadOptions } from '@/lib/rules/formats/input/options';
import { listLocalFiles } from '@/lib/intake/files/local-files';
import { isCounted, markNewFindings } from '@/lib/rules/lint/baseline';
import { fixText } from '@/lib/rules/lint/edit-file';
import { type Sources, readSources } from '@/lib/rules/lint/read-sources';
import { type LintReport, lintSources } from '@/lib/rules/lint/lint-sources';
import { RULE_NAMES, type Rule, SEVERITIES, type Severity, isAtLeast } from '@/lib/rules/lint/rules';
import { toSarif } from '@/lib/rules/lint/sarif';
import { version } from '../package.json';
import { defuseCommands, listAnnotations } from './lint-annotations';
import { readBaseline, toRepositoryPath } from './lint-baseline';
import { type Fixed, describeLint, summariseLint } from './lint-text';
import { type JsonFlag, print } from './output';

const FORMATS = ['text', 'json', 'sarif', 'azure', 'github'] as const;

interface Flags extends JsonFlag, Pick<ReadOptions, 'encoding'> {
  format: (typeof FORMATS)[number];
  baseline?: string;
  server?: string;
  workspace?: string;
  failOn: Severity | 'never';
  ignore?: Rule[];
  runbooks?: string;
  fix?: boolean;
  notes?: boolean;
}

function collectRules(text: string, earlier: Rule[] = []): Rule[] {
  const rules = text.split(',').map((name) => {
    const rule = RULE_NAMES.find((known) => known === name.trim());
    if (!rule) throw badInput(`There is no rule "${name}". The rules are: ${RULE_NAMES.join(', ')}.`);
    return rule;
  });
  return [...earlier, ...rules];
}

/** Empty is none, as an unset variable gives in a CI. */
function parseServer(text: string): string {
  const url = URL.parse(text);
  const isLocal = url?.protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname);
  if (text && url?.protocol !== 'https:' && !isLocal)
    throw badInput('--server must be an https address, because a token is sent to it.');
  return url?.origin ?? '';
}

async function readRunbooks(path: string, options: ReadOptions): Promise<Runbook[]> {
  // The readers of every table format take a while to load, and most lints need none.
  const { readFile } = await import('@/lib/rules/formats/files/read-file');
  const [file] = listLocalFiles([path]);
  const runbooks: Runbook[] = [];
  const report =
    file?.named &&
    (await readFile(file, options, (fact) => void (fact.kind === 'runbook' && runbooks.push(fact.runbook))));
  if (!report || report.format !== 'runbooks') throw badInput(`${path} is not a CSV of runbooks.`);
  const [rejected] = report.rejected;
  if (report.error || rejected)
    throw badInput(`${path}: ${report.error ?? `line ${rejected?.line}: ${rejected?.reason}`}`);
  return runbooks;
}

/** Keeps the file's byte-order mark, and the encoding that it stands for. */
function writeAsItWas(file: string, text: string) {
  const mark = getBOMEncoding(readFileSync(file));
  const bytes = Buffer.from(mark ? `\uFEFF${text}` : text, mark?.startsWith('utf-16') ? 'utf16le' : 'utf8');
  writeFileSync(file, mark === 'utf-16be' ? bytes.swap16() : bytes);
}

function fixFiles({ pipelines }: Sources, ignored: Rule[]): Fixed[] {
  const writable = pipelines.filter(({ file }) => !file.zipped);
  return [...groupInto(writable, ({ file }) => file.path)].flatMap(([file, inFile]) => {
    const original = inFile[0]?.text ?? '';
    let text = original;
    const fixed = inFile.flatMap((pipeline) => {
      const result = fixText(text, pipeline, ignored);
      text = result.text;
      return result.fixes.map(({ step, summary, stops }) => ({
        file,
        pipeline: pipeline.name,
        step,
        summary,
        stops,
      }));
    });
    try {
      if (fixed.length) writeAsItWas(file, text);
    } catch (error) {
      throw badInput(`${file} cannot be written: ${getErrorMessage(error)}`);
    }
    return fixed;
  });
}

function printReport(report: LintReport & { fixed: Fixed[] }, format: Flags['format'], withNotes: boolean) {
  if (format === 'sarif') return print(toSarif(report, version), { json: true }, () => []);
  print(report, { json: format === 'json' }, () =>
    format === 'azure' || format === 'github'
      ? [...listAnnotations(report, format, withNotes, toRepositoryPath), summariseLint(report)]
      : describeLint(report, withNotes).map((line) => line && defuseCommands(line)),
  );
}

async function lintFiles(paths: string[], { format, failOn, ignore = [], encoding, ...flags }: Flags) {
  if (flags.fix && encoding && encoding !== 'utf-8') throw badInput('--fix writes UTF-8 files only.');
  const zip = flags.fix && paths.find((path) => /\.zip$/i.test(path));
  if (zip) throw badInput(`--fix cannot edit the files in ${zip}. Unpack it first.`);
  const runbooks = flags.runbooks ? await readRunbooks(flags.runbooks, { encoding }) : null;
  const baseline = flags.baseline === undefined ? null : readBaseline(flags.baseline);
  const baselinePath = flags.baseline && toRepositoryPath(flags.baseline);
  const listFiles = () => listLocalFiles(paths).filter(({ path }) => toRepositoryPath(path) !== baselinePath);
  // As in an import, an encoding that is named beside a table is meant for the table.
  const read = () => readSources(listFiles(), { encoding: runbooks ? undefined : encoding });
  const fixed = flags.fix ? fixFiles(await read(), ignore) : [];
  const sources = await read();
  let report: LintReport = lintSources(sources, runbooks, ignore);
  if (baseline) report = markNewFindings(report, baseline, toRepositoryPath);
  if (flags.server)
    report = await (await import('./lint-history')).addHistory(report, flags.server, flags.workspace);
  printReport(
    { ...report, fixed },
    flags.json && format !== 'sarif' ? 'json' : format,
    flags.notes || failOn === 'note',
  );

  const refused = sources.unreadable.filter(({ named }) => named || !sources.pipelines.length);
  if (refused.length)
    throw badInput(defuseCommands(refused.map(({ file, reason }) => `${file}: ${reason}`).join('\n')));
  if (!sources.pipelines.length) throw badInput(`There is no pipeline definition in ${paths.join(', ')}.`);
  // A pipeline that could not be checked must not pass.
  const failing = report.pipelines.some(({ findings }) =>
    findings.filter(isCounted).some(({ severity }) => failOn !== 'never' && isAtLeast(severity, failOn)),
  );
  if (failing || (report.unreadable.length && failOn !== 'never')) process.exitCode = 1;
}

export const lintCommand = (program: Command) =>
  program
    .command('lint')
    .description('find wiring that hides or mishandles failures; needs no database')
    .argument('<path...>', 'pipeline definitions, ARM templates, template zips, or folders that hold them')
    .addOption(new Option('--format <name>').choices(FORMATS).default('text'))
    .option('--json', 'the same as --format json')
    .addOption(
      new Option('--fail-on <severity>', 'exit with 1 on a finding this bad or worse')
        .choices([...SEVERITIES, 'never'])
        .default('warning'),
    )
    .option(
      '--baseline <file>',
      'an earlier output of --json; only findings that it lacks are shown and fail',
    )
    .option(
      '--server <address>',
      "a Failpath to ask for each finding's history, with the token in FAILPATH_TOKEN",
      parseServer,
    )
    .option('--workspace <name>', 'the one workspace or factory whose history is wanted')
    .option('--notes', 'list each note in the text, not just their number')
    .option('--ignore <rules>', 'rules to leave out, separated by commas', collectRules)
    .option('--runbooks <file>', 'a CSV of runbooks, to check that each Fail code has one')
    .option('--fix', 'edit the files where simulation confirms the fix')
    .addOption(new Option('--encoding <name>', 'how the text is encoded (default: utf-8)').choices(ENCODINGS))
    .action(lintFiles);
