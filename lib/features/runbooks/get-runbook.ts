import { UserError } from '@/lib/base/errors';
import type { View } from '@/lib/view/view';
import { listRunbookVersions } from '@/lib/store/facts/runbook-versions';

export const makeNoSuchRunbookError = () =>
  new UserError('not-found', 'There is no such runbook. Someone may have deleted it.');

/** The id in an address. */
export function parseRunbookId(text: string | undefined): number {
  if (!/^[1-9]\d{0,8}$/.test(text ?? '')) throw makeNoSuchRunbookError();
  return Number(text);
}

/** A runbook with its history. A deleted one is given as it last was, so that old links still lead somewhere. */
export async function getRunbook(view: View, id: number) {
  const versions = await listRunbookVersions(view, id);
  const current = (await view.loadRunbooks()).runbooks.find((runbook) => runbook.id === id);
  // The newest version goes with its own number, even if it was saved after the view was opened.
  const runbook = versions[0]?.runbook ?? current;
  if (!runbook) throw makeNoSuchRunbookError();
  return { ...runbook, id, deleted: !current, version: versions[0]?.version ?? 0, versions };
}
