// The same few workspaces, imported by one command at a time and by two at once.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isEqual, omit, range } from 'es-toolkit';
import { formatCount } from '@/lib/base/words';
import { SIZES, buildDemoCompany } from '@/lib/features/demo/company';
import { exportDemo } from '@/lib/features/demo/export';
import { contentsOf } from './estate';
import { type Install, runCommand, withScratchInstall } from './install';
import { type Figure, amount } from './report';

const WORKSPACES = 4;
/** Of the whole company at the usual size, of which those workspaces hold about a third. */
const RUNS = 40_000;
const LEAST_RUNS = 5000;

const importAll = (parent: Install, imports: string[][], atOnce: number) =>
  withScratchInstall(parent, async (install) => {
    const [waiting, startedAt] = [[...imports], performance.now()];
    async function work() {
      for (let args = waiting.shift(); args; args = waiting.shift()) await runCommand(install, ...args);
    }
    await Promise.all(range(atOnce).map(work));
    const seconds = (performance.now() - startedAt) / 1000;
    return { seconds, contents: omit(await contentsOf(install), ['bytes']) };
  });

/** `share` is 1 at full size. */
export async function timeWorkers(install: Install, share: number): Promise<Figure[]> {
  const fill = { ...SIZES.usual.fill, runs: Math.max(LEAST_RUNS, RUNS * share) };
  const company = buildDemoCompany(new Date(), { ...SIZES.usual, fill });
  const root = mkdtempSync(join(install.dataDir, 'files-'));
  try {
    const imports = company.workspaces.slice(-WORKSPACES).map((workspace, index) => {
      const folder = join(root, String(index));
      exportDemo({ ...company, workspaces: [workspace] }, folder);
      return ['import', folder, '--workspace', workspace.name, '--strict'];
    });
    const [one, two] = [await importAll(install, imports, 1), await importAll(install, imports, 2)];
    if (!isEqual(one.contents, two.contents)) throw new Error('Two commands at once gave another result.');
    return [
      { label: 'Activity runs', value: formatCount(one.contents.attempts) },
      { label: 'One command at a time', value: amount(one.seconds, 's') },
      { label: 'Two at once', value: amount(two.seconds, 's') },
      { label: 'The gain', value: amount(one.seconds / two.seconds, 'times') },
    ].map((figure) => ({ table: `Importing ${WORKSPACES} workspaces`, ...figure }));
  } finally {
    rmSync(root, { recursive: true });
  }
}
