import { route } from '@/app/_server/route';
import { RoleChange, changeRole, removeUser } from '@/lib/auth/users';

export const PATCH = route(
  { right: 'administer', summary: 'Change someone’s role, at once.', input: RoleChange },
  ({ db, actor, params, input }) => changeRole(db, actor, params.id ?? '', input),
);

export const DELETE = route(
  { right: 'administer', summary: 'Take away someone’s access, at once.' },
  ({ db, actor, params }) => removeUser(db, actor, params.id ?? ''),
);
