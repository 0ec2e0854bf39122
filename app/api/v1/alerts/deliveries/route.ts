import { listRoute } from '@/app/_server/list-route';
import { DeliveryFilter, listDeliveries } from '@/lib/features/alerts/delivery-log';
import { DeliveryRow } from '@/lib/features/alerts/alert-schemas';

export const GET = listRoute(
  { right: 'read-all', summary: 'The delivery log, newest first.', input: DeliveryFilter, row: DeliveryRow },
  ({ db, input }) => listDeliveries(db, input),
);
