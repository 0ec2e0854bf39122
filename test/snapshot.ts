import { omit } from 'es-toolkit';
import { Prisma } from '@/lib/db/generated/sqlite/client';

// PostgreSQL reorders the keys of JSON.
const canonical = (row) =>
  JSON.stringify(row, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : typeof value === 'bigint'
        ? String(value)
        : value,
  );

const rowsOf = (db, table) => db.client[table[0].toLowerCase() + table.slice(1)].findMany();

/** Tables' rows as sorted text, which compares equal across databases. */
export async function snapshot(db, tables = Object.values(Prisma.ModelName), change = (row) => row) {
  const found = {};
  for (const table of tables) found[table] = (await rowsOf(db, table)).map(change).map(canonical).sort();
  return found;
}

export const FACTS = [
  'Mention',
  'RunMention',
  'Run',
  'Attempt',
  'LogEntry',
  'Definition',
  'DefinitionSighting',
  'CatalogSighting',
  'ItemSighting',
  'ReportedRun',
];
const JUDGEMENTS = [
  'PipelineAlias',
  'JudgedRun',
  'StepResult',
  'ObservedLimit',
  'Occurrence',
  'RunCause',
  'Closing',
  'Standing',
  'RunbookMatch',
  'RunIdentifier',
  'RecurringValue',
  'PipelineDay',
  'DayTotal',
  'StepDay',
  'StepBaseline',
  'Asset',
  'AssetLink',
  'AssetEdge',
  'AssetPeriod',
  'Load',
  'LoggedLink',
  'UnnamedTurn',
  'Pending',
];

/** Facts and judgements. Incidents go by their keys, since their numbers show only the order of arrival. */
export async function knowledge(db) {
  const incidents = await db.client.incident.findMany({ where: { occurrences: { gt: 0 } } });
  const keys = new Map(incidents.map(({ id, key }) => [id, key]));
  return {
    ...(await snapshot(db, [...FACTS, ...JUDGEMENTS], (row) => ({
      ...row,
      incidentId: keys.get(row.incidentId),
    }))),
    Incident: incidents.map((incident) => canonical(omit(incident, ['id']))).sort(),
  };
}
