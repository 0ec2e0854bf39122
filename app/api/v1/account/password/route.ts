import { route } from '@/app/_server/route';
import { PasswordChange, changeOwnPassword } from '@/lib/auth/change-password';

export const PUT = route(
  {
    right: 'read',
    summary: 'Change your own password, and end your other sessions. Not for tokens.',
    input: PasswordChange,
  },
  ({ db, actor, input, now }) => changeOwnPassword(db, actor, input, now),
);
