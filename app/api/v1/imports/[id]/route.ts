import { route } from '@/app/_server/route';
import { getImport } from '@/lib/imports/history';
import { ImportReply } from '@/lib/imports/replies';

export const GET = route(
  { right: 'read', summary: "An import's progress, and what each file gave.", reply: ImportReply },
  ({ db, params: { id = '' } }) => getImport(db, id),
);
