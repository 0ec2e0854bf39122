import { ALERT_JOBS } from '@/lib/features/alerts/jobs';
import { RECOVERY_JOBS } from '@/lib/features/recovery/advance-recovery';
import { declareWaitingLinks } from '@/lib/features/config-file/waiting-links';
import { HOUR } from '@/lib/base/days';
import { updateImport } from '@/lib/intake/files/import-history';
import { undoImport } from '@/lib/intake/files/undo';
import { discardAbandoned, discardUploads, importUploaded } from '@/lib/intake/files/uploads';
import { wipeLeftovers } from '@/lib/judge/redaction/leftovers';
import { retentionJob } from '@/lib/judge/retention/job';
import type { JobKind } from '@/lib/store/queues/run-job';
import { readOnThread } from './reading-thread';

/** Everything that a worker does. */
export const JOB_KINDS: Record<string, JobKind> = {
  ...ALERT_JOBS,
  ...RECOVERY_JOBS,
  import: {
    run: (db, id) => importUploaded(db, id, readOnThread({ uploadsOf: id })),
    async giveUp(db, id, error) {
      await updateImport(db, id, { state: 'failed', error });
      await discardUploads(db, id);
    },
  },
  'undo-import': { run: undoImport },
  'waiting-links': { run: (db) => declareWaitingLinks(db, new Date()) },
  retention: retentionJob,
  tidy: {
    atStart: true,
    async run(db) {
      await discardAbandoned(db, new Date());
      await wipeLeftovers(db);
      return new Date(Date.now() + HOUR);
    },
  },
};
