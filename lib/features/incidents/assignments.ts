import { RIGHTS } from '@/lib/auth/rights';
import type { Reader } from '@/lib/db';

export const listAssignees = ({ client }: Reader) =>
  client.user.findMany({
    where: { role: { in: [...RIGHTS.decide] } },
    select: { id: true, name: true },
    orderBy: { name: 'asc' },
  });
