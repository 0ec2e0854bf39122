import { route } from '@/app/_server/route';
import { getImport } from '@/lib/intake/files/import-history';
import { findImportNeeds } from '@/lib/features/imports/needs';
import { ImportReply } from '@/lib/features/imports/import-schemas';

export const GET = route(
  { right: 'read-all', summary: "An import's progress, and what each file gave.", reply: ImportReply },
  async ({ db, openView, params: { id = '' } }) => {
    const result = await getImport(db, id);
    return {
      ...result,
      needs: result.state === 'done' ? await findImportNeeds(await openView(), result) : [],
    };
  },
);
