import { sumBy } from 'es-toolkit';
import { DAY, HOUR } from '@/lib/base/days';
import { type Reader, type Row, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { NO_EXPORT } from '@/lib/rules/formats/tables/listings';

/** No service keeps runs for longer, so a list cannot lack any further from its own. */
const KEPT_MS = 45 * DAY;
/** A reply does not say which token it answers, so the pages of one export are told by when they were saved. */
const SAME_EXPORT_MS = HOUR;

const shifted = (time: Date, ms: number) => new Date(time.getTime() + ms);

const isPage = ({ seenAt }: Row.RunList) => seenAt > NO_EXPORT;

const areOneExport = (a: Row.RunList, b: Row.RunList) =>
  isPage(a) && isPage(b) && Math.abs(a.seenAt.getTime() - b.seenAt.getTime()) <= SAME_EXPORT_MS;

/** By its own last page, by another export that has all its pages and covers it, or by a source. */
async function isMadeGood({ client }: Reader, list: Row.RunList): Promise<boolean> {
  const { key, workspace, pipeline, firstRunId, runs, from, to, seenAt } = list;
  const alike = { workspace, key: { not: key }, ...(pipeline && { pipeline: { in: ['', pipeline] } }) };
  const near = (time: Date) => ({ gte: shifted(time, -SAME_EXPORT_MS), lte: shifted(time, SAME_EXPORT_MS) });
  const lastPages = (where: object) => client.runList.findMany({ where: { ...alike, cut: false, ...where } });
  const next = await lastPages({ firstRunId: { not: firstRunId }, seenAt: near(seenAt) });
  if (next.some((last) => areOneExport(last, list))) return true;

  const overlapping = await client.runList.findMany({
    where: { ...alike, from: { lte: to }, to: { gte: from } },
  });
  const sound = overlapping.filter((other) => !other.cut || isPage(other));
  for (const other of sound) {
    const pages = sound.filter((page) => page === other || areOneExport(page, other));
    const covers =
      pages.some((page) => page.from <= from) &&
      pages.some((page) => page.to >= to) &&
      sumBy(pages, (page) => page.runs) >= runs &&
      (!!pipeline || pages.some((page) => !page.pipeline));
    if (!covers) continue;
    if (!other.cut) return true;
    const ends = await lastPages({ firstRunId: { not: other.firstRunId }, seenAt: near(other.seenAt) });
    if (ends.some(isPage)) return true;
  }
  const scope = { in: [workspace.toLowerCase(), pipeline] };
  return !!(await client.seenPeriod.findFirst({ where: { scope, from: { lte: from }, to: { gte: to } } }));
}

/** The imported lists of runs that stop short, may lack runs of a period, and were never continued. */
export async function findCutLists(db: Reader, from: Date, to: Date): Promise<Row.RunList[]> {
  const lists = await query<Row.RunList>(
    db,
    sql`SELECT * FROM "RunList" WHERE "cut" = true AND "from" <= ${shifted(to, KEPT_MS)} AND "to" >= ${shifted(from, -KEPT_MS)}
          AND ("to" >= ${from} OR "seenAt" >= ${from}) ORDER BY "to" DESC`,
  );
  const unfinished: Row.RunList[] = [];
  for (const list of lists) if (!(await isMadeGood(db, list))) unfinished.push(list);
  return unfinished;
}
