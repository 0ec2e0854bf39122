import { isEqual } from 'es-toolkit';
import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { DAY } from '@/lib/base/days';
import { ELSEWHERE } from '@/lib/base/elsewhere';
import { UserError, badInput } from '@/lib/base/errors';
import { redactText } from '@/lib/base/redaction/redact';
import { type Db, type Tx, sql } from '@/lib/db';
import { writeAndJudge } from '@/lib/judge/judge';
import { type DeclaredLink, LINK_ROLES } from '@/lib/rules/assets/links';
import { type AssetName, getAssetId, nameAsset, namePipelineAsset } from '@/lib/rules/assets/names';
import { nameFolder } from '@/lib/rules/effects/places';
import { nameTable } from '@/lib/rules/effects/sql';
import { toBareName } from '@/lib/rules/effects/sql-statements';
import { loadDeclaredLinks } from '@/lib/store/loaders/asset-links';
import { refuseOthersAsset } from '@/lib/store/loaders/asset-writers';
import { refuseIfInFile } from '@/lib/store/loaders/file-entries';
import { markLineage } from '@/lib/store/queues/asset-marks';
import { markFound } from '@/lib/store/queues/pending';

const Name = z.string().trim().max(500).transform(redactText);

export const LinkDeclaration = z
  .object({
    pipelineId: z.string(),
    step: Name.default('').describe('Empty for the whole pipeline.'),
    role: z
      .enum(LINK_ROLES)
      .describe('"catches-up" says that a good run also loads what earlier ones missed.'),
    assetId: z.string().optional().describe('An asset that Failpath knows.'),
    name: Name.optional().describe('A new table, as "schema.table", or a new folder, as "container/folder".'),
    besideAssetId: z
      .string()
      .optional()
      .describe('With `name`: an asset in the same database or storage account.'),
    fedBy: z.string().optional().describe('With "reads": the id of a pipeline that feeds this one.'),
  })
  .refine(
    ({ role, assetId, name, fedBy }) =>
      [assetId, name, fedBy].filter(Boolean).length === Number(role !== 'catches-up'),
    'Name one asset or pipeline for a link, and none for a step that catches up by itself.',
  )
  .refine(({ role, fedBy }) => !fedBy || role === 'reads', 'A pipeline can only be read from.');
export type LinkDeclaration = z.infer<typeof LinkDeclaration>;

/** Runs older than this are judged again in the background. */
const RECENT = 7 * DAY;

async function requirePipeline({ client }: Tx, id: string) {
  const found = await client.pipeline.findUnique({ where: { id } });
  if (!found) throw new UserError('not-found', 'There is no such pipeline.');
  return { ...found, id: found.mergedIntoId ?? id };
}

async function requireAsset({ client }: Tx, id: string): Promise<AssetName> {
  const select = { kind: true, host: true, database: true, name: true };
  const found = await client.asset.findUnique({ where: { id }, select });
  if (!found) throw new UserError('not-found', 'There is no such asset.');
  return found as AssetName;
}

export function nameTypedAsset(name: string, workspace: string, field: string): AssetName {
  const target = /[/\\]/.test(name) ? nameFolder(name) : nameTable(toBareName(name).split('.'));
  const asset = target && nameAsset(target, workspace);
  if (!asset) throw badInput(`${field}: give a table as "schema.table", or a folder as "container/folder".`);
  return asset;
}

async function findAsset(tx: Tx, given: LinkDeclaration, workspace: string): Promise<AssetName | null> {
  const { assetId, name, besideAssetId, fedBy } = given;
  if (assetId) return requireAsset(tx, assetId);
  if (fedBy) return namePipelineAsset((await requirePipeline(tx, fedBy)).id);
  if (!name) return null;
  const asset = nameTypedAsset(name, workspace, 'name');
  if (!besideAssetId) return asset;
  const { host, database } = await requireAsset(tx, besideAssetId);
  return { ...asset, host, database: asset.database || database };
}

async function markRuns(tx: Tx, pipelineId: string, now: Date) {
  const runs = sql`SELECT "id" AS "key" FROM "JudgedRun" WHERE "pipelineId" = ${pipelineId}`;
  await markFound(tx, 'run', runs, 'rebuild');
  await markFound(tx, 'run', sql`${runs} AND "startedAt" > ${new Date(now.getTime() - RECENT)}`, 'backfill');
  await markLineage(tx, 'backfill');
}

async function auditLink(
  tx: Tx,
  actor: Actor,
  action: string,
  { pipelineId, step, role, asset }: DeclaredLink,
) {
  const { name } = await requirePipeline(tx, pipelineId);
  const feeder =
    asset?.kind === 'pipeline' && (await tx.client.pipeline.findUnique({ where: { id: asset.host } }));
  const other = feeder === false ? asset?.name : `what ${feeder?.name ?? ELSEWHERE.pipeline} loads`;
  await recordAudit(
    tx,
    actor,
    action,
    step ? `${step} in ${name}` : name,
    other ? `${role} ${other}` : 'catches up by itself',
  );
}

/** Saying it again changes nothing. */
export async function writeLink(
  tx: Tx,
  actor: Actor,
  link: DeclaredLink,
  now: Date,
): Promise<{ id: number }> {
  const same = (await loadDeclaredLinks(tx)).find(({ id, declaredBy, at, ...other }) => isEqual(other, link));
  if (same) return { id: same.id };
  await markRuns(tx, link.pipelineId, now);
  await auditLink(tx, actor, 'link.declare', link);
  const data = {
    ...link,
    asset: link.asset ? { ...link.asset } : undefined,
    declaredBy: actor.name,
    at: now,
  };
  return tx.client.declaredLink.create({ data, select: { id: true } });
}

export async function dropLink(tx: Tx, actor: Actor, id: number, now: Date): Promise<void> {
  const link = (await loadDeclaredLinks(tx)).find((one) => one.id === id);
  if (!link) throw new UserError('not-found', 'There is no such link. Someone may have removed it.');
  await tx.client.declaredLink.delete({ where: { id } });
  await markRuns(tx, link.pipelineId, now);
  await auditLink(tx, actor, 'link.remove', link);
}

/** Records a person's word on what a step or a pipeline reads or writes. */
export function declareLink(
  db: Db,
  actor: Actor,
  given: LinkDeclaration,
  now: Date,
): Promise<{ id: number }> {
  return writeAndJudge(db, async (tx) => {
    const { id: pipelineId, workspace, name } = await requirePipeline(tx, given.pipelineId);
    const link = {
      pipelineId,
      step: given.step,
      role: given.role,
      asset: await findAsset(tx, given, workspace),
    };
    if (link.asset?.kind === 'pipeline' && (link.asset.host === pipelineId || link.role !== 'reads'))
      throw badInput(`${name} can only be fed by another pipeline.`);
    const id = link.asset && getAssetId(link.asset);
    // A link shows its asset, so naming another team's table would widen one's own limit.
    if (id && (link.role === 'writes' || !(await tx.client.asset.count({ where: { id } }))))
      await refuseOthersAsset(tx, id);
    return writeLink(tx, actor, link, now);
  });
}

export const removeLink = (db: Db, actor: Actor, id: number, now: Date) =>
  writeAndJudge(db, async (tx) => {
    // The link comes first, so that one in another team's workspace is simply not found.
    await dropLink(tx, actor, id, now);
    await refuseIfInFile(tx, 'links', id);
  });
