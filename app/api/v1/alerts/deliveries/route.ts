import { listRoute } from '@/app/_server/list-route';
import { DeliveryFilter, listDeliveries } from '@/lib/alerts/delivery-log';
import { DeliveryRow } from '@/lib/alerts/replies';

export const GET = listRoute(
  { right: 'read', summary: 'The delivery log, newest first.', input: DeliveryFilter, row: DeliveryRow },
  ({ db, input }) => listDeliveries(db, input),
);
