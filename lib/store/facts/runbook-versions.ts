import { pick } from 'es-toolkit';
import type { Reader, Tx } from '@/lib/db';
import type { Runbook } from '@/lib/rules/facts/facts';
import { RUNBOOK_COLUMNS, getRunbookKey } from '@/lib/rules/formats/tables/runbook-table';
import { EVERY_KEY, markPending } from '@/lib/store/queues/pending';

export const CHANGES = ['imported', 'added', 'edited', 'restored', 'deleted'] as const;

interface Made {
  change: (typeof CHANGES)[number];
  /** Empty for an import. */
  author: string;
  at: Date;
}

const FIELDS = Object.keys(RUNBOOK_COLUMNS) as (keyof Runbook)[];

export const getRunbookContent = (runbook: Runbook): Runbook => pick(runbook, FIELDS);

export const isSameRunbook = (a: Runbook, b: Runbook) => FIELDS.every((field) => a[field] === b[field]);

/** Every change to a runbook comes through here. Any failure may then have another one. */
export async function recordVersion(tx: Tx, runbookId: number, runbook: Runbook, made: Made): Promise<void> {
  await tx.client.runbookVersion.create({
    data: { runbookId, key: getRunbookKey(runbook), content: { ...getRunbookContent(runbook) }, ...made },
  });
  await markPending(tx, 'match', [EVERY_KEY], 'backfill');
}

/** A runbook's versions, newest first, each with what it changed. */
export async function listRunbookVersions({ client }: Reader, runbookId: number) {
  const rows = await client.runbookVersion.findMany({ where: { runbookId }, orderBy: { id: 'desc' } });
  const contents = rows.map(({ content }) => getRunbookContent(content as unknown as Runbook));
  return rows.map(({ id, change, author, at, content }, index) => {
    const [runbook, older] = [getRunbookContent(content as unknown as Runbook), contents[index + 1]];
    const fields = FIELDS.flatMap((field) =>
      older && older[field] !== runbook[field]
        ? [{ field, before: older[field], after: runbook[field] }]
        : [],
    );
    return { version: id, change: change as Made['change'], author, at, runbook, fields };
  });
}
export type RunbookVersion = Awaited<ReturnType<typeof listRunbookVersions>>[number];

/** The runbooks that are gone, as they last were. */
export async function listDeletedRunbooks({ client }: Reader, existing: { id: number }[]) {
  const rows = await client.runbookVersion.findMany({ where: { change: 'deleted' }, orderBy: { id: 'asc' } });
  const last = new Map(rows.map((row) => [row.runbookId, row]));
  existing.forEach(({ id }) => last.delete(id));
  return [...last].map(([id, { content }]) => ({ id, ...getRunbookContent(content as unknown as Runbook) }));
}
