import { route } from '@/app/_server/route';
import { ChecksReply } from '@/lib/sources/replies';
import { testSource } from '@/lib/sources/test-connection';

export const POST = route(
  { right: 'administer', summary: 'Check each permission that a source needs.', reply: ChecksReply },
  ({ db, params: { id = '' } }) => testSource(db, id),
);
