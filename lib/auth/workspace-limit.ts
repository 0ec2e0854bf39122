import { uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { oneLine } from '@/lib/base/validate';

const fold = (name: string) => name.toLowerCase();

/** The only workspaces that someone sees. An empty list is refused, as it could be read as all or as none. */
export const WorkspaceNames = z
  .array(z.string().trim().min(1, 'name a workspace').max(400).check(oneLine))
  .min(1, 'name at least one workspace')
  .max(200)
  .overwrite((names) => uniqBy(names, fold));
