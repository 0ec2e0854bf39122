import { route } from '@/app/_server/route';
import { NewPassword, resetPassword } from '@/lib/auth/change-password';

export const PUT = route(
  {
    right: 'administer',
    summary: 'Give a local account a new password, and sign it out.',
    input: NewPassword,
  },
  ({ db, actor, params, input }) => resetPassword(db, actor, params.id ?? '', input),
);
