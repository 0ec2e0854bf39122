-- CreateTable
CREATE TABLE "Mention" (
    "key" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "service" TEXT NOT NULL,
    "workspace" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "resourceId" TEXT NOT NULL,
    "itemId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Mention_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "RunMention" (
    "runId" TEXT NOT NULL,
    "mentionKey" TEXT NOT NULL,
    "version" TEXT NOT NULL,

    CONSTRAINT "RunMention_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3),
    "message" TEXT NOT NULL,
    "errorCode" TEXT NOT NULL,
    "groupId" TEXT,
    "parentRunId" TEXT,
    "callerId" TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "manual" BOOLEAN NOT NULL,
    "parameters" JSONB,
    "version" TEXT NOT NULL,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Attempt" (
    "runId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "iteration" TEXT NOT NULL,
    "retry" INTEGER NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3),
    "durationMs" DOUBLE PRECISION,
    "errorCode" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "failureType" TEXT NOT NULL,
    "childRunId" TEXT,
    "details" JSONB,
    "version" TEXT NOT NULL,

    CONSTRAINT "Attempt_pkey" PRIMARY KEY ("runId","id")
);

-- CreateTable
CREATE TABLE "FullListing" (
    "runId" TEXT NOT NULL,

    CONSTRAINT "FullListing_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "PrunedRun" (
    "runId" TEXT NOT NULL,
    "steps" JSONB NOT NULL,
    "settled" BOOLEAN NOT NULL,

    CONSTRAINT "PrunedRun_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "LogEntry" (
    "key" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "failure" BOOLEAN NOT NULL,
    "workspace" TEXT NOT NULL,
    "pipelineName" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "code" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "failureType" TEXT NOT NULL,
    "item" TEXT NOT NULL,
    "parameterId" TEXT NOT NULL,
    "rowsCopied" DOUBLE PRECISION,
    "loggedAt" TIMESTAMPTZ(3),
    "status" TEXT NOT NULL DEFAULT '',
    "version" TEXT NOT NULL,

    CONSTRAINT "LogEntry_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "LogReading" (
    "id" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "mentionKey" TEXT NOT NULL,
    "entry" JSONB NOT NULL,

    CONSTRAINT "LogReading_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ImportedReading" (
    "readingId" TEXT NOT NULL,
    "importId" TEXT NOT NULL,

    CONSTRAINT "ImportedReading_pkey" PRIMARY KEY ("readingId","importId")
);

-- CreateTable
CREATE TABLE "ControlRow" (
    "parameterId" TEXT NOT NULL,
    "workspace" TEXT NOT NULL,
    "item" TEXT NOT NULL,
    "version" TEXT NOT NULL,

    CONSTRAINT "ControlRow_pkey" PRIMARY KEY ("parameterId","workspace")
);

-- CreateTable
CREATE TABLE "Definition" (
    "hash" TEXT NOT NULL,
    "content" JSONB NOT NULL,

    CONSTRAINT "Definition_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "DefinitionSighting" (
    "mentionKey" TEXT NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "DefinitionSighting_pkey" PRIMARY KEY ("mentionKey","seenAt","hash")
);

-- CreateTable
CREATE TABLE "ScheduleSighting" (
    "scope" TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "schedules" JSONB NOT NULL,
    "firstSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "lastSeenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ScheduleSighting_pkey" PRIMARY KEY ("scope","trigger","hash")
);

-- CreateTable
CREATE TABLE "SeenPeriod" (
    "scope" TEXT NOT NULL,
    "from" TIMESTAMPTZ(3) NOT NULL,
    "to" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SeenPeriod_pkey" PRIMARY KEY ("scope","from")
);

-- CreateTable
CREATE TABLE "Pending" (
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "rank" INTEGER NOT NULL,

    CONSTRAINT "Pending_pkey" PRIMARY KEY ("kind","key")
);

-- CreateTable
CREATE TABLE "Pipeline" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "workspace" TEXT NOT NULL,
    "service" TEXT NOT NULL,
    "itemId" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "resourceId" TEXT NOT NULL,
    "mergedIntoId" TEXT,

    CONSTRAINT "Pipeline_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PipelineAlias" (
    "mentionKey" TEXT NOT NULL,
    "pipelineId" TEXT NOT NULL,

    CONSTRAINT "PipelineAlias_pkey" PRIMARY KEY ("mentionKey")
);

-- CreateTable
CREATE TABLE "LoggedName" (
    "itemId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "LoggedName_pkey" PRIMARY KEY ("itemId","name")
);

-- CreateTable
CREATE TABLE "LogMatch" (
    "key" TEXT NOT NULL,
    "pipelineId" TEXT NOT NULL,
    "loggedAt" TIMESTAMPTZ(3) NOT NULL,
    "runId" TEXT,

    CONSTRAINT "LogMatch_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "JudgedRun" (
    "id" TEXT NOT NULL,
    "pipelineId" TEXT NOT NULL,
    "status" TEXT,
    "state" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "complete" BOOLEAN NOT NULL,
    "manual" BOOLEAN NOT NULL,
    "inLog" BOOLEAN NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3),
    "day" INTEGER NOT NULL,
    "groupId" TEXT NOT NULL,
    "parentRunId" TEXT,
    "callerStep" TEXT,
    "countsInParent" BOOLEAN NOT NULL,
    "waitedFor" BOOLEAN NOT NULL,
    "topRunId" TEXT NOT NULL,
    "topStartedAt" TIMESTAMPTZ(3) NOT NULL,
    "definitionHash" TEXT,
    "searchText" TEXT NOT NULL,

    CONSTRAINT "JudgedRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StepResult" (
    "runId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "pipelineId" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "type" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "loop" TEXT,
    "outcome" TEXT NOT NULL,
    "items" INTEGER NOT NULL,
    "failedItems" INTEGER NOT NULL,
    "timedOut" INTEGER NOT NULL,
    "limitMs" DOUBLE PRECISION,
    "limitSource" TEXT,
    "timedOutAfterMs" DOUBLE PRECISION,
    "longestMs" DOUBLE PRECISION,
    "durations" JSONB NOT NULL,
    "extraAttempts" INTEGER NOT NULL,
    "retriedItems" INTEGER NOT NULL,
    "rescued" INTEGER NOT NULL,
    "wastedMs" DOUBLE PRECISION NOT NULL,
    "wastedUsage" JSONB,
    "loads" JSONB,
    "oddLoad" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "StepResult_pkey" PRIMARY KEY ("runId","step")
);

-- CreateTable
CREATE TABLE "ObservedLimit" (
    "pipelineId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "limitMs" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "ObservedLimit_pkey" PRIMARY KEY ("pipelineId","step")
);

-- CreateTable
CREATE TABLE "Occurrence" (
    "id" TEXT NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "runId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "stepType" TEXT NOT NULL,
    "signature" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "runStartedAt" TIMESTAMPTZ(3) NOT NULL,
    "failedAt" TIMESTAMPTZ(3) NOT NULL,
    "day" INTEGER NOT NULL,
    "message" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "serviceCode" TEXT NOT NULL,
    "teamCodes" JSONB NOT NULL,
    "errorClass" TEXT NOT NULL,
    "failureType" TEXT NOT NULL,
    "failedItems" INTEGER NOT NULL,
    "totalItems" INTEGER,
    "items" JSONB NOT NULL,
    "timedOut" BOOLEAN NOT NULL,
    "evidence" JSONB NOT NULL,
    "connection" TEXT NOT NULL,
    "recovered" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Occurrence_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RunCause" (
    "runId" TEXT NOT NULL,
    "occurrenceId" TEXT NOT NULL,
    "waited" BOOLEAN NOT NULL,
    "path" JSONB NOT NULL,

    CONSTRAINT "RunCause_pkey" PRIMARY KEY ("runId","occurrenceId")
);

-- CreateTable
CREATE TABLE "Incident" (
    "id" SERIAL NOT NULL,
    "key" TEXT,
    "pipelineId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "signature" TEXT NOT NULL,
    "occurrences" INTEGER NOT NULL,
    "firstAt" TIMESTAMPTZ(3),
    "lastAt" TIMESTAMPTZ(3),
    "latestId" TEXT,
    "state" TEXT,
    "closedAt" TIMESTAMPTZ(3),
    "mergedIntoId" INTEGER,
    "tally" INTEGER NOT NULL DEFAULT 0,
    "awaitsPass" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Incident_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "IncidentEvent" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "change" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "runId" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "IncidentEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PipelineDay" (
    "pipelineId" TEXT NOT NULL,
    "day" INTEGER NOT NULL,
    "runs" INTEGER NOT NULL,
    "clean" INTEGER NOT NULL,
    "retried" INTEGER NOT NULL,
    "unchecked" INTEGER NOT NULL,
    "swallowed" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "cancelled" INTEGER NOT NULL,
    "newestAt" TIMESTAMPTZ(3),
    "newestInLogAt" TIMESTAMPTZ(3),

    CONSTRAINT "PipelineDay_pkey" PRIMARY KEY ("pipelineId","day")
);

-- CreateTable
CREATE TABLE "StepDay" (
    "pipelineId" TEXT NOT NULL,
    "day" INTEGER NOT NULL,
    "step" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "runs" INTEGER NOT NULL,
    "failedRuns" INTEGER NOT NULL,
    "timedOut" INTEGER NOT NULL,
    "limitMs" DOUBLE PRECISION,
    "limitSource" TEXT,
    "timedOutAfterMs" DOUBLE PRECISION,
    "longestMs" DOUBLE PRECISION,
    "successes" INTEGER NOT NULL,
    "durations" JSONB NOT NULL,
    "extraAttempts" INTEGER NOT NULL,
    "retriedItems" INTEGER NOT NULL,
    "rescued" INTEGER NOT NULL,
    "wastedMs" DOUBLE PRECISION NOT NULL,
    "wastedUsage" JSONB,

    CONSTRAINT "StepDay_pkey" PRIMARY KEY ("pipelineId","day","step")
);

-- CreateTable
CREATE TABLE "StepBaseline" (
    "pipelineId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "lastDay" INTEGER NOT NULL,
    "samples" INTEGER NOT NULL,
    "medianMs" DOUBLE PRECISION,
    "p95Ms" DOUBLE PRECISION,
    "limitMs" DOUBLE PRECISION,
    "limitSource" TEXT,
    "growthMsPerDay" DOUBLE PRECISION,
    "trendMs" DOUBLE PRECISION,

    CONSTRAINT "StepBaseline_pkey" PRIMARY KEY ("pipelineId","step")
);

-- CreateTable
CREATE TABLE "Runbook" (
    "id" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "errorCode" TEXT NOT NULL,
    "pipeline" TEXT NOT NULL,
    "pattern" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "steps" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "rerun" TEXT NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Runbook_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RunbookVersion" (
    "id" SERIAL NOT NULL,
    "runbookId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "change" TEXT NOT NULL,
    "content" JSONB NOT NULL,
    "author" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RunbookVersion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FindingAcceptance" (
    "pipelineId" TEXT NOT NULL,
    "rule" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "acceptedBy" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "FindingAcceptance_pkey" PRIMARY KEY ("pipelineId","rule","step")
);

-- CreateTable
CREATE TABLE "SavedMapping" (
    "name" TEXT NOT NULL,
    "mapping" JSONB NOT NULL,
    "savedBy" TEXT NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SavedMapping_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "IncidentDecision" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "runId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "coversUntil" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3),
    "decidedBy" TEXT NOT NULL,
    "decidedAt" TIMESTAMPTZ(3) NOT NULL,
    "withdrawnAt" TIMESTAMPTZ(3),
    "endedById" INTEGER,
    "assigneeId" TEXT NOT NULL DEFAULT '',
    "assignee" TEXT NOT NULL DEFAULT '',

    CONSTRAINT "IncidentDecision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Deadline" (
    "id" SERIAL NOT NULL,
    "pipelineId" TEXT NOT NULL,
    "time" INTEGER NOT NULL,
    "zone" TEXT NOT NULL,
    "weekdays" JSONB NOT NULL,
    "withinHours" INTEGER NOT NULL,
    "declaredBy" TEXT NOT NULL,
    "declaredAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Deadline_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "IncidentNote" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "text" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "IncidentNote_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StepSafety" (
    "pipelineId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "safe" BOOLEAN NOT NULL,
    "declaredBy" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "StepSafety_pkey" PRIMARY KEY ("pipelineId","step")
);

-- CreateTable
CREATE TABLE "ConfirmedRerun" (
    "runId" TEXT NOT NULL,
    "rerunId" TEXT NOT NULL,
    "confirmedBy" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ConfirmedRerun_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "MadeUpGap" (
    "runId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "note" TEXT NOT NULL,
    "markedBy" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "MadeUpGap_pkey" PRIMARY KEY ("runId","step")
);

-- CreateTable
CREATE TABLE "OwnerRule" (
    "id" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "pipeline" TEXT NOT NULL,
    "workspace" TEXT NOT NULL,
    "owner" TEXT,
    "email" TEXT,
    "team" TEXT,
    "tier" INTEGER,
    "environment" TEXT,
    "reports" JSONB NOT NULL,

    CONSTRAINT "OwnerRule_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AlertChannel" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "settings" JSONB NOT NULL,
    "secrets" TEXT NOT NULL,
    "route" JSONB NOT NULL,
    "paused" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AlertChannel_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "issuer" TEXT NOT NULL DEFAULT '',
    "subject" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "roleMapped" BOOLEAN NOT NULL DEFAULT false,
    "groups" JSONB,
    "passwordHash" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "lastSignInAt" TIMESTAMPTZ(3),

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RateCount" (
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "endsAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RateCount_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "ApiToken" (
    "id" SERIAL NOT NULL,
    "hash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "workspace" TEXT NOT NULL DEFAULT '',
    "ownerId" TEXT NOT NULL DEFAULT '',
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ApiToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" JSONB NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" SERIAL NOT NULL,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Job" (
    "id" SERIAL NOT NULL,
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "runAt" TIMESTAMPTZ(3) NOT NULL,
    "attempts" INTEGER NOT NULL,
    "leaseId" TEXT,
    "leasedUntil" TIMESTAMPTZ(3),
    "againAt" TIMESTAMPTZ(3),

    CONSTRAINT "Job_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AlertOutbox" (
    "id" SERIAL NOT NULL,
    "occurrenceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AlertOutbox_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AlertNotice" (
    "channelId" INTEGER NOT NULL,
    "topic" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AlertNotice_pkey" PRIMARY KEY ("channelId","topic")
);

-- CreateTable
CREATE TABLE "AlertDelivery" (
    "id" SERIAL NOT NULL,
    "channelId" INTEGER NOT NULL,
    "channel" TEXT NOT NULL,
    "groupKey" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "alerts" JSONB NOT NULL,
    "state" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL,
    "error" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "sentAt" TIMESTAMPTZ(3),

    CONSTRAINT "AlertDelivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Import" (
    "id" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "workspace" TEXT NOT NULL,
    "options" JSONB NOT NULL,
    "state" TEXT NOT NULL,
    "bytesRead" DOUBLE PRECISION NOT NULL,
    "bytesTotal" DOUBLE PRECISION NOT NULL,
    "report" JSONB,
    "error" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),
    "added" INTEGER NOT NULL DEFAULT 0,
    "undoneBy" TEXT,

    CONSTRAINT "Import_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RejectedRow" (
    "importId" TEXT NOT NULL,
    "part" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "line" INTEGER NOT NULL,
    "reason" TEXT NOT NULL,
    "values" TEXT NOT NULL,

    CONSTRAINT "RejectedRow_pkey" PRIMARY KEY ("importId","part","position")
);

-- CreateTable
CREATE TABLE "UploadedFile" (
    "id" TEXT NOT NULL,
    "importId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "size" DOUBLE PRECISION NOT NULL,
    "modifiedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "UploadedFile_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Source" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "settings" JSONB NOT NULL,
    "secrets" JSONB NOT NULL,
    "hosts" JSONB NOT NULL,
    "target" TEXT NOT NULL,
    "everyMinutes" INTEGER NOT NULL,
    "paused" BOOLEAN NOT NULL,
    "fileHash" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "forced" BOOLEAN NOT NULL,
    "throttledUntil" TIMESTAMPTZ(3),
    "leaseId" TEXT,
    "leasedUntil" TIMESTAMPTZ(3),
    "lastTryAt" TIMESTAMPTZ(3),
    "lastGoodAt" TIMESTAMPTZ(3),
    "newestAt" TIMESTAMPTZ(3),
    "error" TEXT,
    "notes" JSONB NOT NULL,
    "progress" JSONB NOT NULL,
    "workspaces" JSONB NOT NULL,
    "rejectedCount" INTEGER NOT NULL,
    "rejected" JSONB NOT NULL,

    CONSTRAINT "Source_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SourceCursor" (
    "sourceId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" JSONB NOT NULL,

    CONSTRAINT "SourceCursor_pkey" PRIMARY KEY ("sourceId","key")
);

-- CreateTable
CREATE TABLE "SourceHint" (
    "sourceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "itemId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "waiting" BOOLEAN NOT NULL,

    CONSTRAINT "SourceHint_pkey" PRIMARY KEY ("sourceId","runId","itemId")
);

-- CreateTable
CREATE TABLE "FollowedRun" (
    "sourceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "place" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "failures" INTEGER NOT NULL,
    "dueAt" TIMESTAMPTZ(3),

    CONSTRAINT "FollowedRun_pkey" PRIMARY KEY ("sourceId","runId")
);

-- CreateTable
CREATE TABLE "RerunRequest" (
    "runId" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "newRunId" TEXT,
    "error" TEXT,
    "requestedBy" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "RerunRequest_pkey" PRIMARY KEY ("runId")
);

-- CreateIndex
CREATE INDEX "RunMention_mentionKey_idx" ON "RunMention"("mentionKey");

-- CreateIndex
CREATE INDEX "Run_parentRunId_idx" ON "Run"("parentRunId");

-- CreateIndex
CREATE INDEX "Attempt_childRunId_idx" ON "Attempt"("childRunId");

-- CreateIndex
CREATE INDEX "LogEntry_runId_idx" ON "LogEntry"("runId");

-- CreateIndex
CREATE INDEX "LogEntry_parameterId_idx" ON "LogEntry"("parameterId");

-- CreateIndex
CREATE INDEX "LogReading_runId_idx" ON "LogReading"("runId");

-- CreateIndex
CREATE INDEX "ImportedReading_importId_readingId_idx" ON "ImportedReading"("importId", "readingId");

-- CreateIndex
CREATE INDEX "Pending_kind_rank_key_idx" ON "Pending"("kind", "rank", "key");

-- CreateIndex
CREATE INDEX "PipelineAlias_pipelineId_idx" ON "PipelineAlias"("pipelineId");

-- CreateIndex
CREATE INDEX "LogMatch_pipelineId_loggedAt_idx" ON "LogMatch"("pipelineId", "loggedAt");

-- CreateIndex
CREATE INDEX "LogMatch_runId_idx" ON "LogMatch"("runId");

-- CreateIndex
CREATE INDEX "JudgedRun_startedAt_id_idx" ON "JudgedRun"("startedAt", "id");

-- CreateIndex
CREATE INDEX "JudgedRun_verdict_startedAt_id_idx" ON "JudgedRun"("verdict", "startedAt", "id");

-- CreateIndex
CREATE INDEX "JudgedRun_pipelineId_startedAt_id_idx" ON "JudgedRun"("pipelineId", "startedAt", "id");

-- CreateIndex
CREATE INDEX "JudgedRun_pipelineId_topStartedAt_idx" ON "JudgedRun"("pipelineId", "topStartedAt");

-- CreateIndex
CREATE INDEX "JudgedRun_pipelineId_day_idx" ON "JudgedRun"("pipelineId", "day");

-- CreateIndex
CREATE INDEX "JudgedRun_groupId_idx" ON "JudgedRun"("groupId");

-- CreateIndex
CREATE INDEX "JudgedRun_parentRunId_idx" ON "JudgedRun"("parentRunId");

-- CreateIndex
CREATE INDEX "Occurrence_runId_idx" ON "Occurrence"("runId");

-- CreateIndex
CREATE INDEX "Occurrence_incidentId_kind_recovered_runStartedAt_idx" ON "Occurrence"("incidentId", "kind", "recovered", "runStartedAt");

-- CreateIndex
CREATE INDEX "Occurrence_incidentId_failedAt_id_idx" ON "Occurrence"("incidentId", "failedAt", "id");

-- CreateIndex
CREATE INDEX "Occurrence_day_idx" ON "Occurrence"("day");

-- CreateIndex
CREATE INDEX "RunCause_occurrenceId_idx" ON "RunCause"("occurrenceId");

-- CreateIndex
CREATE UNIQUE INDEX "Incident_key_key" ON "Incident"("key");

-- CreateIndex
CREATE INDEX "Incident_pipelineId_closedAt_idx" ON "Incident"("pipelineId", "closedAt");

-- CreateIndex
CREATE INDEX "Incident_pipelineId_awaitsPass_idx" ON "Incident"("pipelineId", "awaitsPass");

-- CreateIndex
CREATE INDEX "Incident_state_idx" ON "Incident"("state");

-- CreateIndex
CREATE INDEX "IncidentEvent_incidentId_idx" ON "IncidentEvent"("incidentId");

-- CreateIndex
CREATE INDEX "PipelineDay_day_idx" ON "PipelineDay"("day", "clean", "retried", "unchecked", "swallowed", "failed", "cancelled", "pipelineId");

-- CreateIndex
CREATE INDEX "StepDay_pipelineId_timedOutAfterMs_idx" ON "StepDay"("pipelineId", "timedOutAfterMs");

-- CreateIndex
CREATE INDEX "StepDay_day_timedOut_extraAttempts_idx" ON "StepDay"("day", "timedOut", "extraAttempts");

-- CreateIndex
CREATE INDEX "StepDay_step_idx" ON "StepDay"("pipelineId", "step", "day", "runs", "failedRuns", "timedOut", "extraAttempts");

-- CreateIndex
CREATE UNIQUE INDEX "Runbook_key_key" ON "Runbook"("key");

-- CreateIndex
CREATE INDEX "RunbookVersion_runbookId_idx" ON "RunbookVersion"("runbookId");

-- CreateIndex
CREATE INDEX "RunbookVersion_key_idx" ON "RunbookVersion"("key");

-- CreateIndex
CREATE INDEX "IncidentDecision_incidentId_idx" ON "IncidentDecision"("incidentId");

-- CreateIndex
CREATE INDEX "IncidentNote_incidentId_idx" ON "IncidentNote"("incidentId");

-- CreateIndex
CREATE UNIQUE INDEX "OwnerRule_key_key" ON "OwnerRule"("key");

-- CreateIndex
CREATE UNIQUE INDEX "User_issuer_subject_key" ON "User"("issuer", "subject");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "ApiToken_hash_key" ON "ApiToken"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "Job_kind_key_key" ON "Job"("kind", "key");

-- CreateIndex
CREATE INDEX "AlertDelivery_state_dueAt_idx" ON "AlertDelivery"("state", "dueAt");

-- CreateIndex
CREATE INDEX "AlertDelivery_channelId_groupKey_idx" ON "AlertDelivery"("channelId", "groupKey");

-- CreateIndex
CREATE INDEX "Import_createdAt_idx" ON "Import"("createdAt");

-- CreateIndex
CREATE INDEX "UploadedFile_importId_idx" ON "UploadedFile"("importId");

-- CreateIndex
CREATE UNIQUE INDEX "Source_name_key" ON "Source"("name");

-- CreateIndex
CREATE INDEX "FollowedRun_sourceId_startedAt_runId_idx" ON "FollowedRun"("sourceId", "startedAt", "runId");
