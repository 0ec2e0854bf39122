export const ROLES = ['viewer', 'operator', 'admin'] as const;
export const TOKEN_ROLES = [...ROLES, 'ingest', 'gate'] as const;
export type Role = (typeof TOKEN_ROLES)[number];

/** The role of someone whom the sign-on provider knows and Failpath does not let in. */
export const NO_ACCESS = 'none';

export const isUserRole = (role: string): role is (typeof ROLES)[number] =>
  (ROLES as readonly string[]).includes(role);

/** Who may do what. Every route and page names one of these, and the interface hides what a role lacks. */
export const RIGHTS = {
  read: ['viewer', 'operator', 'admin'],
  /** Imports, saved mappings and sent alerts, each of which can tell of any workspace. */
  'read-all': ['viewer', 'operator', 'admin'],
  decide: ['operator', 'admin'],
  'edit-runbooks': ['operator', 'admin'],
  import: ['operator', 'admin'],
  administer: ['admin'],
  ingest: ['ingest'],
  'ask-gate': ['gate', 'operator', 'admin'],
} as const satisfies Record<string, readonly Role[]>;

export type Right = keyof typeof RIGHTS;

/** These reach into every workspace, so nobody who is limited to some has them. */
const UNLIMITED_RIGHTS: Right[] = ['read-all', 'edit-runbooks', 'import', 'administer'];

export const needsEveryWorkspace = (right: Right) => UNLIMITED_RIGHTS.includes(right);

export interface Actor {
  kind: 'user' | 'token' | 'command-line' | 'demo';
  id: string;
  name: string;
  role: Role;
  /** The only workspaces that they see, if they are limited. */
  workspaces?: string[];
  sessionId?: string;
}

/** Whoever can run the command can read the database anyway. */
export const COMMAND_LINE: Actor = { kind: 'command-line', id: '', name: 'command line', role: 'admin' };

export const DEMO_VISITOR: Actor = { kind: 'demo', id: '', name: 'Demo visitor', role: 'operator' };

export function hasRight({ kind, role, workspaces }: Actor, right: Right): boolean {
  if (workspaces && needsEveryWorkspace(right)) return false;
  // The demo asks for no sign-in, so real data must never get into it.
  if (kind === 'demo' && right === 'import') return false;
  return (RIGHTS[right] as readonly Role[]).includes(role);
}
