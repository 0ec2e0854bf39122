// Two workspaces that touch in every way. All that only the other team may see has MARK in its name.
import { COMMAND_LINE } from '@/lib/auth/rights';
import { validate } from '@/lib/base/validate';
import { LinkDeclaration, declareLink } from '@/lib/features/assets/declare-link';
import { addNotes } from '@/lib/features/incidents/notes';
import { RunbookEdit, addRunbook } from '@/lib/features/runbooks/edit';
import { WindowInput, declareWindow } from '@/lib/features/schedules/declare-maintenance';
import { changeSettings } from '@/lib/features/settings/change';
import { importFiles } from '@/lib/intake/files/import-files';
import { receiveLineage } from '@/lib/intake/pushes/receive-lineage';
import { judgePending } from '@/lib/judge/judge';
import { markLineage } from '@/lib/store/queues/asset-marks';
import { OwnerRuleInput, saveOwnerRule } from '@/lib/view/owner-rules';
import { decideIncident } from './decide';
import { inShop, lineageEvent, makeIngestToken } from './lineage';
import { OFFLINE, pipelineFiles, pipelineIdOf, ran, reload } from './warehouse';
import { activity, at, failureLog, file } from './wire';

/** Long enough never to turn up by chance in a page's random text, such as its nonce. */
export const MARK = /zqxjkvw/i;
export const THEIRS = 'Zqxjkvw Finance';

const THEIR_STEP = 'Zqxjkvw copy';
const theirCopy = (from, to) => [reload(from, to, { name: THEIR_STEP })];
const call = (name) => [activity(name, 'ExecutePipeline', {}, { waitOnCompletion: true })];
const calling = (name, childId, error) => [
  [name, { type: 'ExecutePipeline', error, minutes: 3, output: { pipelineRunId: childId } }],
];
const failing = (step, error, more) => [[step, { error, ...more }]];

const OUR_PIPELINES = {
  orders: [reload('erp.orders', 'bronze.orders')],
  prices: [reload('shared.rates', 'gold.prices')],
  margins: [reload('shared.rates', 'gold.margins')],
  our_parent: call('Call finance'),
  our_child: [reload('erp.stock', 'bronze.stock')],
};

const THEIR_PIPELINES = {
  zqxjkvw_rates: theirCopy('zqxjkvw.raw', 'shared.rates'),
  zqxjkvw_ledger: theirCopy('zqxjkvw.books', 'zqxjkvw.ledger'),
  zqxjkvw_reader: theirCopy('bronze.orders', 'zqxjkvw.revenue'),
  zqxjkvw_child: theirCopy('zqxjkvw.staff', 'zqxjkvw.payroll'),
  zqxjkvw_parent: call('Zqxjkvw call'),
};

/** Their gateway failure comes first, and leaves `shared.rates` behind. */
const listRuns = (start) => ({
  sales: [
    ran('orders', 'orders-1', start + 5, failing('Copy', OFFLINE)),
    ran('margins', 'margins-1', start + 6, failing('Copy', OFFLINE)),
    ran('prices', 'prices-1', start + 10),
    ran(
      'our_parent',
      'our-parent-1',
      start + 20,
      calling('Call finance', 'their-child-1', 'The child failed.'),
    ),
    ran('our_child', 'our-child-1', start + 31, failing('Copy', 'Invalid column name "qty".')),
  ],
  [THEIRS]: [
    ran('zqxjkvw_rates', 'rates-1', start, failing(THEIR_STEP, `Zqxjkvw says: ${OFFLINE}`)),
    ran('zqxjkvw_ledger', 'ledger-1', start + 1, failing(THEIR_STEP, OFFLINE)),
    ran('zqxjkvw_reader', 'reader-1', start + 12, [THEIR_STEP]),
    ran(
      'zqxjkvw_child',
      'their-child-1',
      start + 21,
      failing(THEIR_STEP, 'Zqxjkvw is denied.', { code: 'ZQXJKVW1', item: 'zqxjkvw.staff' }),
    ),
    ran(
      'zqxjkvw_parent',
      'their-parent-1',
      start + 30,
      calling('Zqxjkvw call', 'our-child-1', 'Zqxjkvw child failed.'),
    ),
  ],
});

const makeSource = (id, names, now) => ({
  ...{
    id,
    name: `Zqxjkvw source ${id}`,
    kind: 'fabric',
    target: names.join(', '),
    everyMinutes: 5,
    paused: true,
  },
  ...{ settings: {}, secrets: {}, hosts: [], createdAt: now, dueAt: now, forced: false, progress: [] },
  ...{
    error: 'Zqxjkvw refused.',
    notes: ['Zqxjkvw is new.'],
    rejectedCount: 1,
    rejected: [{ place: 'zqxjkvw', reason: 'zqxjkvw' }],
  },
  workspaces: names.map((name, index) => ({ name, id: `id-${id}-${index}` })),
});

const makeItem = (id, type, name, workspace) => ({
  id,
  type,
  name,
  workspace,
  workspaceId: `id of ${workspace}`,
});

/** A report of each team reads their model. */
const RELATIONS = {
  ...{ scope: 'model/downstream', seenAt: at(0), version: '1' },
  items: [
    makeItem('model', 'SemanticModel', 'Zqxjkvw model', THEIRS),
    makeItem('ours', 'Report', 'Weekly sales', 'sales'),
    makeItem('theirs', 'Report', 'Zqxjkvw report', THEIRS),
  ],
  relations: ['ours', 'theirs'].map((itemId) => ({
    itemId,
    dependentOnItemId: 'model',
    relationType: 'Association',
  })),
};

/** `start` is in the minutes of test/wire.ts. Everything has happened an hour later. */
export async function loadTwoTeams(db, start = 0) {
  const now = at(start + 60);
  for (const [workspace, runs] of Object.entries(listRuns(start))) {
    const contents = [
      ...pipelineFiles(workspace === THEIRS ? THEIR_PIPELINES : OUR_PIPELINES),
      runs.map(([run]) => run),
      runs.flatMap(([, ...rows]) => rows),
      ...(workspace === THEIRS
        ? [
            failureLog({
              runId: 'ledger-1',
              pipeline: 'zqxjkvw_ledger',
              step: THEIR_STEP,
              message: 'Zqxjkvw logged',
              time: start + 2,
            }),
          ]
        : []),
    ];
    await importFiles(
      db,
      contents.map((content) => file(content)),
      { workspace },
    );
  }
  const event = {
    ...lineageEvent('spark', 'COMPLETE', start + 2, { outputs: [inShop('zqxjkvw.scores')] }),
    job: { namespace: 'spark', name: 'zqxjkvw_job' },
  };
  await db.write(async (tx) => {
    await tx.client.itemSighting.create({ data: RELATIONS });
    await markLineage(tx, 'backfill');
  });
  await receiveLineage(db, await makeIngestToken(db, THEIRS), event, now);
  await judgePending(db);
  return now;
}

/** What people and sources add: each kind of decision, about the other team or about both. */
export async function addTheirDecisions(db, now) {
  const admin = COMMAND_LINE;
  const pipelineId = await pipelineIdOf(db, 'zqxjkvw_ledger');
  const { id } = await db.client.incident.findFirstOrThrow({ where: { pipelineId } });
  await addNotes(db, admin, { incidentIds: [id], text: 'Zqxjkvw note' }, now);
  await decideIncident(db, admin, id, { state: 'acknowledged', reason: 'Zqxjkvw reason' }, now);
  await addRunbook(
    db,
    admin,
    validate(RunbookEdit, {
      pattern: 'denied',
      pipeline: 'zqxjkvw_*',
      title: 'Zqxjkvw runbook',
      steps: 'Ask zqxjkvw.',
    }),
    now,
  );
  await addRunbook(
    db,
    admin,
    validate(RunbookEdit, { pattern: 'offline', title: 'Gateway', steps: 'Restart it.', rerun: 'safe' }),
    now,
  );
  await saveOwnerRule(
    db,
    admin,
    null,
    validate(OwnerRuleInput, {
      workspace: 'zqxjkvw*',
      team: 'Zqxjkvw team',
      owner: 'Zqxjkvw owner',
      reports: ['Zqxjkvw board'],
    }),
  );
  await saveOwnerRule(
    db,
    admin,
    null,
    validate(OwnerRuleInput, { pipeline: 'prices', team: 'Pricing', reports: ['Price list'] }),
  );
  const fed = { pipelineId: await pipelineIdOf(db, 'margins'), role: 'reads', fedBy: pipelineId };
  await declareLink(db, admin, validate(LinkDeclaration, fed), now);
  const times = {
    startsAt: new Date(+now + 864e5).toISOString(),
    endsAt: new Date(+now + 865e5).toISOString(),
  };
  for (const [reason, names] of [
    ['Zqxjkvw work', [THEIRS]],
    ['Patching', [THEIRS, 'sales']],
  ])
    await declareWindow(
      db,
      admin,
      validate(WindowInput, { reason, covers: 'workspace', names, ...times }),
      now,
    );
  await changeSettings(db, admin, { retiredWorkspaces: ['Zqxjkvw old'] });
  await db.write(({ client }) =>
    client.source.createMany({
      data: [makeSource('a', [THEIRS], now), makeSource('b', [THEIRS, 'sales'], now)],
    }),
  );
  await judgePending(db);
}
