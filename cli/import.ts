import type { Command } from 'commander';
import { sumBy } from 'es-toolkit';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { badInput, getErrorMessage } from '@/lib/base/errors';
import { redactText } from '@/lib/base/redaction/redact';
import { beginImport, getImport, updateImport } from '@/lib/intake/files/import-history';
import { importFiles } from '@/lib/intake/files/import-files';
import { listLocalInputs } from '@/lib/intake/files/local-inputs';
import { findImportNeeds } from '@/lib/features/imports/needs';
import { judgePending } from '@/lib/judge/judge';
import { openView } from '@/lib/view/view';
import { formatCount, pluralise } from '@/lib/base/words';
import { spareCompiler } from './compiler';
import { withDatabase } from './database';
import { spareMemory, spareSomeMemory } from './memory';
import { formatDoubts, print } from './output';
import {
  type ReadFlags,
  describeFile,
  listFileFaults,
  resolveReadOptions,
  withReadOptions,
} from './read-options';
import { readOnThread } from './reading-thread';

const showProgress = (text: string) => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`));

async function importPaths(paths: string[], flags: ReadFlags & { strict?: boolean }) {
  const inputs = listLocalInputs(paths);
  spareMemory();
  spareCompiler();
  const size = sumBy(inputs, (file) => file.size);
  const { id, files, added, needs, notes } = await withDatabase(async (db) => {
    const options = await resolveReadOptions(flags, db);
    const { id } = await beginImport(db, COMMAND_LINE, options, 'reading');
    try {
      const reports = await importFiles(db, inputs, options, {
        importId: id,
        read: readOnThread({ paths }),
        onProgress: (read) => showProgress(`Reading: ${Math.floor((100 * read) / (size || 1))}%`),
      });
      await updateImport(db, id, { state: 'judging', files: reports });
      showProgress('Diagnosing');
      // The reading thread has given its memory back.
      spareSomeMemory();
      await judgePending(db);
      await updateImport(db, id, { state: 'done' });
      const result = await getImport(db, id);
      return { ...result, needs: await findImportNeeds(await openView(db, new Date()), result) };
    } catch (error) {
      await updateImport(db, id, { state: 'failed', error: redactText(getErrorMessage(error)) }).catch(
        () => {},
      );
      throw error;
    } finally {
      showProgress('');
    }
  });

  const totals = {
    rows: sumBy(files, (file) => file.rowCount),
    rejected: sumBy(files, (file) => file.rejectedCount),
    skipped: files.filter((file) => !file.format).length,
  };
  print({ id, ...totals, added, files, needs, notes }, flags, () => [
    ...files.flatMap(describeFile),
    `Read ${pluralise(totals.rows, 'row')}, ${formatCount(added)} new or changed. ${pluralise(totals.rejected, 'row')} rejected, ${pluralise(totals.skipped, 'file')} skipped.`,
    ...notes,
    needs.length && 'Still needed for these days:',
    ...formatDoubts(needs),
  ]);

  const named = new Set(inputs.filter((file) => file.named).map(({ path }) => redactText(path)));
  const faults = files.flatMap((file) => listFileFaults(file, named.has(file.file)));
  if (faults.length && totals.rows)
    faults.push(`Already stored, and kept: ${pluralise(totals.rows, 'row')}.`);
  if (!faults.length && totals.skipped === files.length)
    faults.push(`Nothing that Failpath can read was found in ${paths.join(', ')}.`);
  if (flags.strict && totals.rejected) faults.push(`${pluralise(totals.rejected, 'row')} rejected.`);
  if (faults.length) throw badInput(faults.join('\n'));
}

export const importCommand = (program: Command) =>
  withReadOptions(program.command('import'))
    .description('import run history, definitions, failure logs and runbooks')
    .argument('<path...>', 'files and folders, in any order')
    .option('--strict', 'exit with 2 if any row is rejected')
    .action(importPaths);
