import { uniq } from 'es-toolkit';
import { isObject, getPath, listAt, getText } from '@/lib/base/json';
import { NO_ACCESS, ROLES } from './rights';
import { type SignOn, getIssuer } from './sign-on-settings';
import { joinLimits } from './workspace-limit';

const MAX_GROUPS = 1000;

const oneLine = (text: string, max: number) =>
  text
    .replace(/\p{Cc}/gu, ' ')
    .slice(0, max)
    .toWellFormed()
    .trim();

/** A claim's name may itself hold dots, as Auth0's do, or be a path, as Keycloak's `realm_access.roles` is. */
function valuesOf(claims: unknown, name: string): string[] {
  const found = getPath(claims, name) ?? getPath(claims, ...name.split('.'));
  return [found].flat().flatMap((value) => (typeof value === 'string' ? oneLine(value, 400) : []));
}

export const readEmail = (claims: unknown) =>
  oneLine(getText(claims, 'email') || getText(claims, 'preferred_username'), 200).toLowerCase();

/** Who a verified ID token says has signed in. Null if it is from another issuer or tenant. */
export function readPerson(signOn: SignOn, claims: unknown) {
  if (!isObject(claims) || claims.iss !== getIssuer(signOn)) return null;
  if (signOn.provider === 'entra' && getText(claims, 'tid').toLowerCase() !== signOn.tenantId) return null;
  const subject = claims.sub;
  if (typeof subject !== 'string' || !/^\P{Cc}{1,255}$/u.test(subject)) return null;

  const email = readEmail(claims);
  const names = signOn.provider === 'entra' ? ['roles', 'groups'] : signOn.claims;
  return {
    issuer: getIssuer(signOn),
    subject,
    email,
    name: oneLine(getText(claims, 'name') || email || subject, 100),
    groups: uniq(names.flatMap((name) => valuesOf(claims, name))).slice(0, MAX_GROUPS),
  };
}

/** Entra leaves the groups out of the token when someone is in too many. */
export const areGroupsLeftOut = (claims: unknown) =>
  !!(getPath(claims, '_claim_names', 'groups') ?? getPath(claims, 'hasgroups'));

export const readGroups = (user: { groups: unknown }) => listAt(user, 'groups').map(String);

/** The strongest role that the settings give to someone from the provider, in the workspaces for which they give that role. */
export function findMappedAccess(signOn: SignOn | null, user: { issuer: string; groups: unknown }) {
  if (!signOn || user.issuer !== getIssuer(signOn)) return { role: NO_ACCESS, workspaces: null };
  // Entra's group ids and role values ignore case. Elsewhere "admins" and "Admins" can be two groups.
  const fold = (value: string) => (signOn.provider === 'entra' ? value.toLowerCase() : value);
  const groups = new Set(readGroups(user).map(fold));
  const granted = signOn.mappings.filter(({ value }) => groups.has(fold(value)));
  const role = ROLES.findLast((one) => granted.some((mapping) => mapping.role === one)) ?? signOn.otherwise;
  const limits = granted.filter((mapping) => mapping.role === role).map(({ workspaces }) => workspaces);
  return { role, workspaces: joinLimits(limits) };
}
