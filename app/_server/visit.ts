import { getToken } from 'next-auth/jwt';
import { NextRequest } from 'next/server';
import { type Actor, DEMO_VISITOR, type Right, hasRight } from '@/lib/auth/rights';
import { findSessionActor } from '@/lib/auth/sessions';
import { findTokenActor } from '@/lib/auth/tokens';
import { readConfig } from '@/lib/base/config';
import type { Db } from '@/lib/db';
import { getDemoDir, isDemo, isDemoReady } from '@/lib/features/demo/folder';
import { UserError } from '@/lib/base/errors';
import { getDb } from './database';

export const DEMO_COOKIE = 'failpath-demo';

/** Who is asking, and whose data they see. */
export interface Visit {
  db: Db;
  actor: Actor | null;
  /** `served` by `failpath demo`, or `visited` by someone who is signed in to a real install. */
  demo: 'served' | 'visited' | null;
}

/** From here on, every read and write of a request goes through its actor's limit. */
const visitAs = (db: Db, actor: Actor | null): Visit => ({
  db: db.limitTo(actor?.workspaces),
  actor,
  demo: null,
});

export async function identifyVisit(headers: Headers, tokenInUrl?: string | null): Promise<Visit> {
  const db = getDb();
  const { demo, dataDir } = readConfig();
  const bearer = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? tokenInUrl;
  if (bearer) return visitAs(db, await findTokenActor(db, bearer));
  // The setting alone must not open a real database to everyone.
  if (demo && (await isDemo(db))) return { db, actor: DEMO_VISITOR, demo: 'served' };

  const req = new NextRequest('http://localhost', { headers: { cookie: headers.get('cookie') ?? '' } });
  const session = await getToken({ req });
  const actor = session?.sub ? await findSessionActor(db, session.sub, new Date()) : null;
  if (actor && req.cookies.has(DEMO_COOKIE) && (await isDemoReady(dataDir)))
    return { db: getDb({ dataDir: getDemoDir(dataDir) }), actor: DEMO_VISITOR, demo: 'visited' };
  return visitAs(db, actor);
}

export function requireRight({ actor }: Visit, right: Right): Actor {
  if (!actor)
    throw new UserError('signed-out', 'Sign in, or send an API token as "Authorization: Bearer …".');
  if (hasRight(actor, right)) return actor;
  if (hasRight({ ...actor, workspaces: undefined }, right))
    throw new UserError(
      'forbidden',
      'This concerns every workspace, and your access is limited to some. Ask an admin.',
    );
  throw new UserError(
    'forbidden',
    right === 'ingest'
      ? 'This needs an ingest token: make one under Settings, API tokens.'
      : right === 'ask-gate'
        ? 'This needs a gate token: make one under Settings, API tokens.'
        : actor.kind === 'demo'
          ? 'The demo does not allow this. It works in your own install.'
          : `The ${actor.role} role does not allow this. Ask an admin for another role.`,
  );
}
