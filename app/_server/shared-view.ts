import { once } from 'es-toolkit';
import type { Db } from '@/lib/db';
import { type View, openSharedView } from '@/lib/view/view';

// How late a page may notice that a snooze has ended or a source has gone stale.
const LIFE_MS = 60_000;

// Next gives each bundle its own copy of this module.
const shared = globalThis as { failpathViews?: Map<Db, { revision: string; view: Promise<View> }> };

/** One view for all who only read under one limit, with what was worked out from it, until any process writes or it grows old. */
export async function getSharedView(db: Db): Promise<View> {
  const views = (shared.failpathViews ??= new Map());
  const revision = await db.revision();
  const known = views.get(db);
  if (known?.revision === revision) return known.view;

  const { whole } = db.limit ?? {};
  const view = openSharedView(db, new Date()).then((opened) =>
    whole ? { ...opened, openWhole: once(() => getSharedView(whole)) } : opened,
  );
  views.set(db, { revision, view });
  const forget = () => void (views.get(db)?.revision === revision && views.delete(db));
  setTimeout(forget, LIFE_MS).unref();
  view.catch(forget);
  return view;
}
