import type { Tx } from '.';
import { Prisma } from './generated/sqlite/client';

const TABLES = Object.values(Prisma.ModelName);

export async function holdsNothing({ client }: Tx): Promise<boolean> {
  for (const table of TABLES) {
    if ((await client.$queryRawUnsafe<unknown[]>(`SELECT 1 FROM "${table}" LIMIT 1`)).length) return false;
  }
  return true;
}

export async function deleteEverything({ client }: Tx): Promise<void> {
  for (const table of TABLES) await client.$executeRawUnsafe(`DELETE FROM "${table}"`);
}
