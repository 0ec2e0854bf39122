import { randomUUID } from 'node:crypto';
import type { Db, Tx } from '@/lib/db';
import { HOUR } from '@/lib/base/days';
import { recordAudit } from './audit';
import { toNetwork } from './client-address';
import { TooMany, spendTry } from './rate-limit';
import { NO_ACCESS } from './rights';
import { endSessionsOf, startSession } from './sessions';
import { getUserLabel } from './users';
import { areGroupsLeftOut, findMappedAccess, readEmail, readPerson } from './sign-on-claims';
import { readSignOn } from './sign-on-settings';
import { describeAccess, readLimit, storeLimit } from './workspace-limit';

const STRANGERS_KEPT = 100;

const FAILURES_RECORDED_AN_HOUR = 20;

const PROVIDER = { name: 'single sign-on' };

const REFUSALS = {
  'other-tenant': 'the account belongs to another organisation',
  'no-access': 'they have no role',
  'too-many-groups': 'they are in too many groups for Entra to list',
};
export type Refusal = keyof typeof REFUSALS;

async function refuse(tx: Tx, who: string, refused: Refusal) {
  await recordAudit(tx, PROVIDER, 'user.sign-in-refused', who, REFUSALS[refused]);
  return { refused };
}

/** The provider refused, or its answer could not be verified. Anyone can bring that about, so few are recorded. */
export async function recordFailedSignOn(db: Db, address: string, now: Date): Promise<void> {
  const limit = { key: `sign-on/${toNetwork(address)}`, max: FAILURES_RECORDED_AN_HOUR, windowMs: HOUR };
  try {
    await spendTry(db, [limit], now, String);
  } catch (error) {
    if (error instanceof TooMany) return;
    throw error;
  }
  const detail = `the provider refused, or its answer was not valid, from ${address}`;
  await db.write((tx) => recordAudit(tx, PROVIDER, 'user.sign-in-refused', '', detail));
}

/** Strangers are listed so that an admin can let them in, but at a public provider there is no end of them. */
async function forgetOldStrangers({ client }: Tx) {
  const old = await client.user.findMany({
    where: { role: NO_ACCESS, roleMapped: true, lastSignInAt: null },
    orderBy: { createdAt: 'desc' },
    skip: STRANGERS_KEPT,
    take: STRANGERS_KEPT,
  });
  await client.user.deleteMany({ where: { id: { in: old.map(({ id }) => id) } } });
}

/** Decides on the claims of a verified ID token. People are matched by issuer and subject: an address can be anyone's. */
export const admitPerson = (
  db: Db,
  claims: unknown,
  now: Date,
): Promise<{ sessionId: string } | { refused: Refusal }> =>
  db.write(async (tx) => {
    const signOn = await readSignOn(tx);
    const person = signOn && readPerson(signOn, claims);
    if (!person) return refuse(tx, readEmail(claims), 'other-tenant');

    const where = { issuer_subject: { issuer: person.issuer, subject: person.subject } };
    const known = await tx.client.user.findUnique({ where });
    const { role, workspaces } =
      known && !known.roleMapped
        ? { ...known, workspaces: readLimit(known) }
        : findMappedAccess(signOn, person);
    const data = { ...person, role, workspaces: storeLimit(workspaces) };
    const user = await tx.client.user.upsert({
      where,
      update: data,
      create: { ...data, id: randomUUID(), roleMapped: true, passwordHash: '', createdAt: now },
    });
    const [access, before] = [
      describeAccess(role, workspaces),
      known && describeAccess(known.role, readLimit(known)),
    ];
    if (before && before !== access)
      await recordAudit(
        tx,
        PROVIDER,
        'user.role',
        getUserLabel(user),
        `${access}, was ${before}, by the provider`,
      );

    if (role === NO_ACCESS) {
      await endSessionsOf(tx, user.id);
      if (!known) await forgetOldStrangers(tx);
      const why = user.roleMapped && areGroupsLeftOut(claims) ? 'too-many-groups' : 'no-access';
      return refuse(tx, getUserLabel(user), why);
    }
    await recordAudit(tx, user, 'user.sign-in', getUserLabel(user), `single sign-on, as ${access}`);
    return { sessionId: await startSession(tx, user, now) };
  });
