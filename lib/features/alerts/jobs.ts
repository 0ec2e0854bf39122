import { DAY } from '@/lib/base/days';
import type { JobKind } from '@/lib/store/queues/run-job';
import { LOOK_EVERY_MS, checkAlerts } from './check-alerts';
import { deliverAlerts } from './deliver';
import { pruneDeliveries } from './delivery-log';
import { sendHeartbeat } from './heartbeat';

export const ALERT_JOBS: Record<string, JobKind> = {
  alerts: { atStart: true, rehearseEveryMs: LOOK_EVERY_MS, run: (db) => checkAlerts(db, new Date()) },
  'alert-delivery': { run: (db, channelId) => deliverAlerts(db, Number(channelId), () => new Date()) },
  heartbeat: { atStart: true, run: (db) => sendHeartbeat(db, new Date()) },
  'prune-deliveries': {
    atStart: true,
    async run(db) {
      await pruneDeliveries(db, new Date());
      return new Date(Date.now() + DAY);
    },
  },
};
