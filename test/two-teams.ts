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

export const MARK = /zqx/i;
export const THEIRS = 'Zqx Finance';

const THEIR_STEP = 'Zqx copy';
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
  zqx_rates: theirCopy('zqx.raw', 'shared.rates'),
  zqx_ledger: theirCopy('zqx.books', 'zqx.ledger'),
  zqx_reader: theirCopy('bronze.orders', 'zqx.revenue'),
  zqx_child: theirCopy('zqx.staff', 'zqx.payroll'),
  zqx_parent: call('Zqx call'),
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
    ran('zqx_rates', 'rates-1', start, failing(THEIR_STEP, `Zqx says: ${OFFLINE}`)),
    ran('zqx_ledger', 'ledger-1', start + 1, failing(THEIR_STEP, OFFLINE)),
    ran('zqx_reader', 'reader-1', start + 12, [THEIR_STEP]),
    ran(
      'zqx_child',
      'their-child-1',
      start + 21,
      failing(THEIR_STEP, 'Zqx is denied.', { code: 'ZQX1', item: 'zqx.staff' }),
    ),
    ran('zqx_parent', 'their-parent-1', start + 30, calling('Zqx call', 'our-child-1', 'Zqx child failed.')),
  ],
});

const makeSource = (id, names, now) => ({
  ...{
    id,
    name: `Zqx source ${id}`,
    kind: 'fabric',
    target: names.join(', '),
    everyMinutes: 5,
    paused: true,
  },
  ...{ settings: {}, secrets: {}, hosts: [], createdAt: now, dueAt: now, forced: false, progress: [] },
  ...{
    error: 'Zqx refused.',
    notes: ['Zqx is new.'],
    rejectedCount: 1,
    rejected: [{ place: 'zqx', reason: 'zqx' }],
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
    makeItem('model', 'SemanticModel', 'Zqx model', THEIRS),
    makeItem('ours', 'Report', 'Weekly sales', 'sales'),
    makeItem('theirs', 'Report', 'Zqx report', THEIRS),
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
              pipeline: 'zqx_ledger',
              step: THEIR_STEP,
              message: 'Zqx logged',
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
    ...lineageEvent('spark', 'COMPLETE', start + 2, { outputs: [inShop('zqx.scores')] }),
    job: { namespace: 'spark', name: 'zqx_job' },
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
  const pipelineId = await pipelineIdOf(db, 'zqx_ledger');
  const { id } = await db.client.incident.findFirstOrThrow({ where: { pipelineId } });
  await addNotes(db, admin, { incidentIds: [id], text: 'Zqx note' }, now);
  await decideIncident(db, admin, id, { state: 'acknowledged', reason: 'Zqx reason' }, now);
  await addRunbook(
    db,
    admin,
    validate(RunbookEdit, { pattern: 'denied', pipeline: 'zqx_*', title: 'Zqx runbook', steps: 'Ask zqx.' }),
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
      workspace: 'zqx*',
      team: 'Zqx team',
      owner: 'Zqx owner',
      reports: ['Zqx board'],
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
    ['Zqx work', [THEIRS]],
    ['Patching', [THEIRS, 'sales']],
  ])
    await declareWindow(
      db,
      admin,
      validate(WindowInput, { reason, covers: 'workspace', names, ...times }),
      now,
    );
  await changeSettings(db, admin, { retiredWorkspaces: ['Zqx old'] });
  await db.write(({ client }) =>
    client.source.createMany({
      data: [makeSource('a', [THEIRS], now), makeSource('b', [THEIRS, 'sales'], now)],
    }),
  );
  await judgePending(db);
}
