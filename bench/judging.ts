import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { formatCount } from '@/lib/base/words';
import type { Db } from '@/lib/db';
import { connect } from '@/lib/db/connect';
import { importFiles } from '@/lib/intake/files/import-files';
import { listLocalFiles } from '@/lib/intake/files/local-files';
import { judgePending } from '@/lib/judge/judge';
import { type Install, openInstall, runCommand } from './install';
import { type Figure, amount, atMost, percentile } from './report';
import { WAREHOUSE, writeWarehouse } from './warehouse';

const SIZE = { subjects: 1, tables: 25 };
/** Both are longer than any rule looks back. */
const HISTORIES = [70, 700];
const [WARM_UP, SAMPLES] = [4, 15];
/** What the noise of a measurement allows. */
const MOST_GROWTH = 1.25;

async function timeNight(db: Db, folder: string) {
  await importFiles(db, listLocalFiles([folder]), { workspace: WAREHOUSE });
  const [startedAt, used] = [performance.now(), process.cpuUsage()];
  await judgePending(db);
  const { user, system } = process.cpuUsage(used);
  return { cpuMs: (user + system) / 1000, ms: performance.now() - startedAt };
}

/** Judges the same new nights after a short and a long history, in databases of their own, by turns. */
export async function timeJudging({ dataDir, server }: Install): Promise<Figure[]> {
  const [folder, now, fresh] = [mkdtempSync(join(dataDir, 'judging-')), new Date(), WARM_UP + SAMPLES];
  const trials = [];
  try {
    for (const nights of HISTORIES) {
      const install = await openInstall(join(folder, String(nights)), server);
      const files = join(install.dataDir, 'history');
      writeWarehouse(files, SIZE, range(fresh + 1, fresh + 1 + nights), now);
      await runCommand(install, 'import', files, '--workspace', WAREHOUSE, '--strict');
      trials.push({ nights, install, db: connect(install), times: [] as { cpuMs: number; ms: number }[] });
    }
    for (const night of range(fresh, 0, -1)) {
      const files = join(folder, `night-${night}`);
      writeWarehouse(files, SIZE, [night], now);
      for (const { db, times } of trials) times.push(await timeNight(db, files));
    }
  } finally {
    for (const { db, install } of trials) await db.close().then(install.drop);
    rmSync(folder, { recursive: true });
  }
  const medians = trials.map(({ nights, times }) => {
    const findMedian = (of: 'cpuMs' | 'ms') =>
      percentile(
        times.slice(WARM_UP).map((one) => one[of]),
        0.5,
      );
    return { nights, cpuMs: findMedian('cpuMs'), ms: findMedian('ms') };
  });
  // PostgreSQL's own work shows only in the time that passes.
  const [short = NaN, long = NaN] = medians.map(({ cpuMs, ms }) => (server ? ms : cpuMs));
  return [
    ...medians.map(({ nights, cpuMs, ms }) => ({
      label: `After ${formatCount(nights)} nights: processor time; time`,
      value: `${amount(cpuMs)}; ${amount(ms, 'ms')}`,
    })),
    { label: 'The long history against the short', ...atMost((100 * long) / short, 100 * MOST_GROWTH, '%') },
  ].map((figure) => ({ table: 'Judging a new night, median', ...figure }));
}
