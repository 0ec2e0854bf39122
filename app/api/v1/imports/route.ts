import { listRoute } from '@/app/_server/list-route';
import { route } from '@/app/_server/route';
import { ReadOptions } from '@/lib/rules/formats/input/options';
import { beginImport, listImports } from '@/lib/intake/files/import-history';
import { ImportReply, ImportRow } from '@/lib/features/imports/import-schemas';
import { spendUpload } from '@/lib/intake/files/uploads';
import { Paging } from '@/lib/base/paging';

export const GET = listRoute(
  {
    right: 'read-all',
    summary: 'Past imports, newest first.',
    input: Paging.omit({ sort: true }),
    row: ImportRow,
  },
  ({ db, input }) => listImports(db, input),
);

export const POST = route(
  {
    right: 'import',
    summary: 'Begin an import. Add its files, then start it.',
    input: ReadOptions,
    reply: ImportReply,
  },
  async ({ db, actor, input, now }) => {
    await spendUpload(db, actor, now);
    return beginImport(db, actor, input, 'uploading');
  },
);
