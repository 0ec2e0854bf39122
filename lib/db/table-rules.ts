// What someone who is limited to some workspaces sees of each table. In every condition the row is `t`.
import { ELSEWHERE } from '@/lib/base/elsewhere';
import type { Row } from '.';
import type { JsonSql } from './json-sql';
import {
  isOwnAsset,
  isOwnIncident,
  isOwnJob,
  isOwnLink,
  isOwnMention,
  isOwnOutage,
  isOwnPipeline,
  isOwnRun,
  isOwnWorkspace,
  matchesGlobSql,
  someOwnPipeline,
} from './own-rows';
import type { Columns } from './query';

export type Table = Row.Prisma.ModelName;

/** Gives what to show in a column's place. */
type Mask = (column: string) => string;

export interface Rule<Column extends string = string> {
  rows: string;
  /** For a table whose visible rows can tell of other workspaces. It names every column, so a new one needs a choice. */
  columns?: Record<Column, Mask>;
}

/** For a table of which nothing that a limited person can ask for names a workspace or anything in one. */
export const SHARED = { rows: 'true' };
const BY_PIPELINE = { rows: isOwnPipeline('t."pipelineId"') };
const BY_RUN = { rows: isOwnRun('t."runId"') };
const BY_INCIDENT = { rows: isOwnIncident('t."incidentId"') };
const BY_WORKSPACE = { rows: `t."workspace" = '' OR ${isOwnWorkspace('t."workspace"')}` };

type Words<Text extends string> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text;

const giveEach = <Names extends string, Value>(names: Names, value: Value) =>
  Object.fromEntries(names.split(' ').map((name) => [name, value])) as Record<Words<Names>, Value>;

const hide = <Tables extends string>(tables: Tables) => giveEach(tables, { rows: 'false' });

const show = <Names extends string>(columns: Names) => giveEach(columns, (column: string) => column);

const showIf =
  (condition: string, substitute = `''`): Mask =>
  (column) =>
    `CASE WHEN ${condition} THEN ${column} ELSE ${substitute} END`;

const showListIf =
  ({ choose }: JsonSql, condition: string, substitute: Mask = () => `'[]'`): Mask =>
  (column) =>
    choose(condition, column, substitute(column));

const isOwnFailure = (id: string) =>
  `EXISTS (SELECT 1 FROM "Occurrence" o WHERE o."id" = ${id} AND ${isOwnIncident('o."incidentId"')})`;

/** A parent keeps the cause that a hidden child gave it, or it would seem to have none. */
function listFailureRules(json: JsonSql) {
  const own = BY_INCIDENT.rows;
  const isOwnOrCause = (id: string) =>
    `${own} OR EXISTS (SELECT 1 FROM "RunCause" c WHERE c."occurrenceId" = ${id} AND ${isOwnRun('c."runId"')})`;
  const hasOnlyOwnCauses = `NOT EXISTS (SELECT 1 FROM "RunCause" c WHERE c."runId" = t."id" AND NOT ${isOwnFailure('c."occurrenceId"')})`;
  return {
    Occurrence: {
      rows: isOwnOrCause('t."id"'),
      columns: {
        ...show('id incidentId runId kind runStartedAt failedAt day failedItems totalItems timedOut'),
        ...show('evidence thing recovered work passStartedAt'),
        ...giveEach('stepType signature serviceCode failureType connection', showIf(own)),
        ...giveEach('message summary', showIf(own, `'${ELSEWHERE.error}'`)),
        ...giveEach('teamCodes items', showListIf(json, own)),
        step: showIf(own, `'${ELSEWHERE.step}'`),
        errorClass: showIf(own, `'investigate'`),
      },
    },
    Closing: { rows: isOwnOrCause('t."occurrenceId"') },
    RunCause: {
      ...BY_RUN,
      columns: {
        ...show('runId occurrenceId waited outranked crosses'),
        path: showListIf(json, 'false', (path) => json.keep(path, isOwnRun(`element.value ->> 'runId'`))),
      },
    },
    JudgedRun: {
      ...BY_PIPELINE,
      columns: {
        ...show('id pipelineId status state verdict complete manual inLog startedAt endedAt day groupId'),
        ...show('parentRunId countsInParent waitedFor partOfStep topRunId topStartedAt definitionHash'),
        ...show('doubts doubtKind lacksSteps work'),
        callerStep: showIf(`t."callerStep" IS NULL OR ${isOwnRun('t."parentRunId"')}`, `'${ELSEWHERE.step}'`),
        searchText: showIf(`t."verdict" IN ('clean', 'retried') OR ${hasOnlyOwnCauses}`, 't."id"'),
      },
    },
  };
}

/** A table that they read stays visible with all its loads, without saying what writes it. */
function listAssetRules(json: JsonSql) {
  const byAsset = { rows: isOwnAsset(json, 't."assetId"') };
  const blankNames: Mask = (ends) => json.overwrite(ends, { name: '', host: '', database: '' });
  const isOwnLoad = `t."item" = '' OR ${isOwnRun('t."runId"')}`;
  return {
    Asset: {
      rows: isOwnAsset(json, 't."id"', 't."host"'),
      columns: {
        ...show('id kind host database name cycle follows trouble since runId pipelineId outcome checked'),
        ...show('occurrenceIds inputIds loadedAt rows expiresAt'),
        step: showIf(`t."step" = '' OR ${BY_PIPELINE.rows} OR ${isOwnJob('t')}`, `'${ELSEWHERE.job}'`),
      },
    },
    AssetLink: {
      rows: `${BY_PIPELINE.rows} OR ${byAsset.rows}`,
      columns: {
        ...show('id assetId pipelineId target lastAt'),
        step: showIf(
          `t."step" = '' OR ${isOwnLink('t')}`,
          `CASE t."pipelineId" WHEN '' THEN '${ELSEWHERE.job}' ELSE 'an activity' END`,
        ),
        inputs: showListIf(json, isOwnLink('t'), blankNames),
      },
    },
    AssetEdge: { rows: `${isOwnAsset(json, 't."fromId"')} AND ${isOwnAsset(json, 't."toId"')}` },
    Load: {
      rows: `${byAsset.rows} OR ${BY_RUN.rows}`,
      columns: {
        ...show('runId linkId assetId groupId topRunId topGroupId outcome startedAt at rows mends checked'),
        ...show('occurrenceIds lateUntil inferredFor'),
        item: showIf(isOwnLoad),
      },
    },
    AssetPeriod: byAsset,
    AssetBackfill: byAsset,
    ReadyTime: byAsset,
  };
}

/** What the worker says of a recovery may name any of its runs. */
function listRecoveryRules() {
  const someStep = (id: string, condition: string) =>
    `EXISTS (SELECT 1 FROM "RecoveryStep" s WHERE s."recoveryId" = ${id} AND ${condition})`;
  const isOwnStep = isOwnRun('s."runId"');
  const isAllOwn = (id: string) => `NOT ${someStep(id, `NOT ${isOwnStep}`)}`;
  // An event has only a pipeline's name, which two workspaces may share.
  const isNamesake = `EXISTS (SELECT 1 FROM "JudgedRun" n CROSS JOIN "Pipeline" q
    WHERE n."id" = s."runId" AND q."id" = n."pipelineId" AND q."name" = t."pipeline")`;
  const isOfOwnPipeline = `${someOwnPipeline('p."name" = t."pipeline"')} AND NOT ${someStep('t."recoveryId"', `NOT ${isOwnStep} AND ${isNamesake}`)}`;
  return {
    Recovery: {
      rows: `t."kind" = 'incident' AND ${isOwnIncident('t."subjectId"')} OR ${someStep('t."id"', isOwnStep)}
        OR t."kind" = 'outage' AND EXISTS (SELECT 1 FROM "Outage" g WHERE g."id" = t."subjectId" AND ${isOwnOutage('g')})`,
      columns: {
        ...show('id kind subjectId state atOnce startedBy startedAt decidedAt endedAt'),
        note: showIf(isAllOwn('t."id"')),
      },
    },
    RecoveryStep: BY_RUN,
    RecoveryEvent: {
      rows: `${someStep('t."recoveryId"', isOwnStep)} AND (${isAllOwn('t."recoveryId"')} OR ${isOfOwnPipeline})`,
    },
  };
}

/** A source that reads other workspaces too, or has yet to say which, still shows whether it is up to date. */
function makeSourceRule(json: JsonSql) {
  const isOwn = isOwnWorkspace(`element.value ->> 'name'`);
  const some = (condition: string) =>
    `EXISTS (SELECT 1 FROM ${json.elementsOf('t."workspaces"')} WHERE ${condition})`;
  const allOwn = `${some(isOwn)} AND NOT ${some(`NOT ${isOwn}`)}`;
  // A Fabric source also tells of the workspaces that it could not read.
  const saysOnlyOwn = `t."kind" <> 'fabric' AND ${allOwn}`;
  return {
    rows: `${some(isOwn)} OR NOT ${some('true')}`,
    columns: {
      ...show('id kind settings secrets hosts everyMinutes paused createdAt dueAt forced'),
      ...show('throttledUntil leaseId leasedUntil lastTryAt lastGoodAt newestAt progress rejectedCount'),
      ...show('uncheckedRuns'),
      ...giveEach('notes rejected', showListIf(json, saysOnlyOwn)),
      name: showIf(allOwn, `'shared ' || SUBSTR(t."id", 1, 4)`),
      target: showIf(saysOnlyOwn, `'Only an admin sees what else it reads'`),
      error: showIf(`t."error" IS NULL OR ${saysOnlyOwn}`, `'The last sync failed. An admin can see why.'`),
      workspaces: showListIf(json, allOwn, (list) => json.keep(list, isOwn)),
    },
  };
}

const isOwnOwnerRule = (rule: string) =>
  someOwnPipeline(
    `${matchesGlobSql('p."name"', `${rule}."pipeline"`)} AND ${matchesGlobSql('p."workspace"', `${rule}."workspace"`)}`,
  );

/** A window that can hold back their alerts shows, with the names by which it does. */
function makeWindowRule(json: JsonSql) {
  const matches = (name: string) => matchesGlobSql(name, json.text);
  const coversOwn = `CASE t."covers" WHEN 'workspace' THEN ${someOwnPipeline(matches('p."workspace"'))}
    WHEN 'pipelines' THEN ${someOwnPipeline(`${matches('p."name"')} OR ${matches(`p."workspace" || '/' || p."name"`)}`)}
    WHEN 'team' THEN EXISTS (SELECT 1 FROM "OwnerRule" u WHERE ${matches('u."team"')} AND ${isOwnOwnerRule('u')})
    ELSE true END`;
  return {
    rows: `EXISTS (SELECT 1 FROM ${json.elementsOf('t."names"')} WHERE ${coversOwn})`,
    columns: {
      ...show('id reason covers startsAt endsAt repeats zone stoppedAt reportedUntil declaredBy declaredAt'),
      names: showListIf(json, 'false', (names) => json.keep(names, coversOwn)),
    },
  };
}

const isOwnRunbook = (runbook: string) =>
  `(${runbook}."pipeline" = '' OR ${someOwnPipeline(matchesGlobSql('p."name"', `${runbook}."pipeline"`))})`;

export const listTableRules = (json: JsonSql): { [T in Table]: Rule<keyof Columns<T> & string> } => ({
  Pipeline: { rows: isOwnPipeline('t."id"') },
  PipelineAlias: BY_PIPELINE,
  Mention: { rows: isOwnMention('t."key"') },
  Definition: {
    rows: `t."hash" IN (SELECT s."hash" FROM "DefinitionSighting" s WHERE ${isOwnMention('s."mentionKey"')})`,
  },
  DefinitionSighting: { rows: isOwnMention('t."mentionKey"') },
  CatalogSighting: {
    rows: `${BY_WORKSPACE.rows} OR t."workspace" IN (SELECT LOWER(m."workspace") FROM "Mention" m WHERE ${isOwnMention('m."key"')})`,
  },
  ScheduleSighting: {
    rows: `t."scope" = '' OR ${isOwnWorkspace('t."scope"')} OR ${isOwnMention('t."scope"')}`,
  },
  SeenPeriod: { rows: `${isOwnWorkspace('t."scope"')} OR t."scope" IN (SELECT "itemId" FROM own_pipelines)` },
  RunList: BY_WORKSPACE,
  ControlRow: BY_WORKSPACE,
  ReportedRun: BY_WORKSPACE,

  Run: { rows: isOwnRun('t."id"') },
  Attempt: BY_RUN,
  PrunedRun: BY_RUN,
  RunDrawing: BY_RUN,
  LogEntry: {
    rows: `${BY_RUN.rows} OR EXISTS (SELECT 1 FROM "LogMatch" m WHERE m."key" = t."key" AND ${isOwnPipeline('m."pipelineId"')})`,
  },
  LogMatch: BY_PIPELINE,
  SetAsideRun: BY_RUN,
  SetAsideWork: BY_PIPELINE,
  StepResult: BY_PIPELINE,
  PipelineDay: BY_PIPELINE,
  StepDay: BY_PIPELINE,
  StepBaseline: BY_PIPELINE,
  FollowedRun: BY_RUN,
  ConfirmedRerun: BY_RUN,
  MadeUpGap: BY_RUN,

  ...listFailureRules(json),
  Incident: BY_PIPELINE,
  IncidentEvent: BY_INCIDENT,
  IncidentDecision: BY_INCIDENT,
  IncidentNote: BY_INCIDENT,
  Standing: BY_PIPELINE,
  RunbookMatch: BY_INCIDENT,
  Outage: { rows: `t."mergedIntoId" IS NOT NULL OR ${isOwnOutage('t')}` },
  OutageChoice: BY_INCIDENT,
  ...listRecoveryRules(),
  ...listAssetRules(json),

  FindingAcceptance: BY_PIPELINE,
  Deadline: BY_PIPELINE,
  StepSafety: BY_PIPELINE,
  UnwatchedCall: BY_PIPELINE,
  DeclaredLink: BY_PIPELINE,
  Runbook: { rows: isOwnRunbook('t') },
  RunbookVersion: {
    rows: `EXISTS (SELECT 1 FROM "Runbook" b WHERE b."id" = t."runbookId" AND ${isOwnRunbook('b')} AND b."pipeline" = t."content" ->> 'pipeline')`,
  },
  OwnerRule: { rows: isOwnOwnerRule('t') },
  MaintenanceWindow: makeWindowRule(json),
  Source: makeSourceRule(json),

  // Read only by the key of a visible run. One that was hidden by mistake would be sent twice.
  RerunRequest: SHARED,
  // Needed to sign in, to send a rerun, or to know that work is waiting. Only admins' routes give their rows.
  User: SHARED,
  Session: SHARED,
  RateCount: SHARED,
  ApiToken: SHARED,
  Credential: SHARED,
  Setting: SHARED,
  Pending: SHARED,
  Job: SHARED,
  SourceHint: SHARED,
  // Says which rows the config file manages, and so may not be changed.
  FileEntry: SHARED,

  // For admins, or for importing, judging and alerting, which are never limited.
  ...hide('AuditEntry SavedMapping Import RejectedRow UploadedFile SourceCursor'),
  ...hide('AlertChannel AlertOutbox AlertNotice AlertDelivery AlertPage'),
  ...hide('RunMention FullListing CallLead ListingPart LogReading ImportedReading ImportedFact ItemSighting'),
  ...hide(
    'SecretMark LoggedName RunIdentifier RecurringValue ObservedLimit StepDebut LoggedLink UnnamedTurn',
  ),
  ...hide('RunStamp DayTotal'),
});
