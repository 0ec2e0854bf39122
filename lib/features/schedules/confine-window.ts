import { uniq } from 'es-toolkit';
import { allowsWorkspace } from '@/lib/auth/workspace-limit';
import { UserError } from '@/lib/base/errors';
import { listWorkspaces } from '@/lib/view/teams';
import type { View } from '@/lib/view/view';
import { type MaintenanceWindow, coversPipeline } from './maintenance-windows';

type Cover = Pick<MaintenanceWindow, 'covers' | 'names'>;

/** Throws unless a window can never cover more than the view's workspaces, whichever pipelines come later. */
export function requireConfined({ limit }: View, { covers, names }: Cover): void {
  const isOwn = (name: string) =>
    covers === 'workspace'
      ? allowsWorkspace(limit?.workspaces, name)
      : covers === 'pipelines' &&
        name.includes('/') &&
        allowsWorkspace(limit?.workspaces, name.replace(/\/.*/, ''));
  if (limit && !names.every(isOwn))
    throw new UserError(
      'forbidden',
      'This window could hold back the alerts of other teams. You can manage windows for your own workspaces and pipelines only.',
    );
}

/** A limited person's names mean their own workspaces and pipelines, and are stored so. */
export function confineNames(view: View, { covers, names }: Cover): string[] {
  if (!view.limit) return names;
  const pipelineIds = [...view.pipelines.keys()];
  const spell = (name: string) =>
    listWorkspaces(view).flatMap((workspace) => {
      const own = pipelineIds.filter((id) => view.pipelines.get(id)?.workspace === workspace);
      if (!own.some((id) => coversPipeline(view, { covers, names: [name] }, id))) return [];
      return covers === 'workspace' ? workspace : `${workspace}/${name.replace(/^.*\//, '')}`;
    });
  const confined = covers === 'workspace' || covers === 'pipelines' ? uniq(names.flatMap(spell)) : names;
  requireConfined(view, { covers, names: confined });
  return confined;
}
