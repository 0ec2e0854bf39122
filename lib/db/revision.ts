import { type Client, type Reader, type Tx, raw } from '.';
import { execute, query } from './query';

const asides = new WeakSet<Client>();

/** Says that a write changes nothing that a report reads, as with a note or a job's lease. */
export const markAside = ({ client }: Pick<Tx, 'client'>) => void asides.add(client);

/** Last in a write, because on PostgreSQL other writes then wait for its commit. */
export async function raiseRevision(tx: Tx): Promise<void> {
  if (!asides.has(tx.client)) await execute(tx, raw('UPDATE _revision SET value = value + 1'));
}

/** Changes whenever any process commits a write that is not marked as aside. */
export async function readRevision(db: Reader): Promise<number> {
  const [row] = await query<{ value: number }>(db.limit?.whole ?? db, raw('SELECT value FROM _revision'));
  return row?.value ?? NaN;
}
