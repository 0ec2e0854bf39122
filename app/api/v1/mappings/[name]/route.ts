import { route } from '@/app/_server/route';
import { Mapping } from '@/lib/rules/formats/input/mapping';
import { deleteMapping, getMapping } from '@/lib/intake/files/mappings';

export const GET = route(
  { right: 'read-all', summary: 'One mapping, as `failpath import --mapping` takes it.', reply: Mapping },
  ({ db, params: { name = '' } }) => getMapping(db, name),
);

export const DELETE = route(
  { right: 'import', summary: 'Delete a saved mapping.' },
  ({ db, actor, params: { name = '' } }) => deleteMapping(db, actor, name),
);
