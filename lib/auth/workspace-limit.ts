import { uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { listAt } from '@/lib/base/json';
import { oneLine } from '@/lib/base/validate';
import { DbNull } from '@/lib/db';

const fold = (name: string) => name.toLowerCase();

/** The only workspaces that someone sees. An empty list is refused, as it could be read as all or as none. */
export const WorkspaceNames = z
  .array(z.string().trim().min(1, 'name a workspace').max(400).check(oneLine))
  .min(1, 'name at least one workspace')
  .max(200)
  .overwrite((names) => uniqBy(names, fold));

/** Null for every workspace. */
export type WorkspaceLimit = string[] | null;

export const ADMINS_SEE_ALL = 'An admin sees every workspace, and cannot be limited.';

export const readLimit = ({ workspaces }: { workspaces: unknown }): WorkspaceLimit =>
  workspaces === null ? null : listAt({ workspaces }, 'workspaces').map(String);

export const storeLimit = (limit: WorkspaceLimit | undefined) => limit ?? DbNull;

export const allowsWorkspace = (limit: readonly string[] | null | undefined, workspace: string) =>
  !limit || limit.some((name) => fold(name) === fold(workspace));

/** What both allow, which may be nothing. */
export const narrowLimit = (limit: WorkspaceLimit, outer: WorkspaceLimit): WorkspaceLimit =>
  limit?.filter((name) => allowsWorkspace(outer, name)) ?? outer;

/** What any of them allows. */
export const joinLimits = (limits: (string[] | undefined)[]): WorkspaceLimit =>
  limits.length && limits.every((limit) => !!limit) ? uniqBy(limits.flat(), fold) : null;

/** Such as "operator in sales, finance". */
export const describeAccess = (role: string, limit: WorkspaceLimit) =>
  limit ? `${role} in ${limit.join(', ') || 'no workspace'}` : role;
