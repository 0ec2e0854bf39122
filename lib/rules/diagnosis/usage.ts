import { HOUR, MINUTE } from '@/lib/base/days';
import { getStepKind } from '@/lib/rules/definitions/step-kinds';
import type { Attempt, Billing, Service } from '@/lib/rules/facts/facts';

/** What an attempt is billed by. Quantities are stored, and priced when read, so that an edited rate applies at once. */
export type Meter =
  | 'activityRuns'
  | 'diuHours'
  | 'copyHours'
  | 'selfHostedCopyHours'
  | 'pipelineHours'
  | 'externalHours'
  | 'selfHostedPipelineHours'
  | 'selfHostedExternalHours'
  | 'managedNetworkHours'
  | 'dataFlowCoreHours'
  | 'dataFlowHours'
  | 'fabricActivityRuns'
  | 'fabricCopyUnitHours'
  | 'fabricCopyHours'
  | 'fabricDataflowCuHours'
  | 'sparkHours'
  | 'unpricedAttempts';

export type Usage = Partial<Record<Meter, number>>;

export function sumUsage(usages: (Usage | null)[]): Usage {
  const sum: Usage = {};
  for (const usage of usages) {
    for (const meter of Object.keys(usage ?? {}) as Meter[])
      sum[meter] = (sum[meter] ?? 0) + (usage?.[meter] ?? 0);
  }
  return sum;
}

function billedInAzure({ activityType, meter, quantity }: Billing): Usage {
  const selfHosted = /selfhosted/i.test(meter);
  if (/datamovement/i.test(activityType))
    return { [selfHosted ? 'selfHostedCopyHours' : 'diuHours']: quantity };
  if (/dataflow/i.test(activityType)) return { dataFlowCoreHours: quantity };
  if (/vnet|managed/i.test(meter)) return { managedNetworkHours: quantity };
  if (/pipeline/i.test(activityType))
    return { [selfHosted ? 'selfHostedPipelineHours' : 'pipelineHours']: quantity };
  if (/external/i.test(activityType))
    return { [selfHosted ? 'selfHostedExternalHours' : 'externalHours']: quantity };
  return { unpricedAttempts: 1 };
}

const billedHours = (ms: number) => Math.ceil(ms / MINUTE) / 60;

function azureUsage({ type, durationMs, details }: Attempt): Usage {
  const kind = getStepKind(type);
  // The factory bills only for starting such work. The cluster that does it is on another bill.
  const elsewhere: Usage = /notebook|databricks|spark|hdinsight/i.test(type) ? { unpricedAttempts: 1 } : {};
  if (kind === 'call') return {};
  if (details?.billing) return sumUsage([elsewhere, ...details.billing.map(billedInAzure)]);
  if (durationMs === null) return { unpricedAttempts: 1 };
  const hours = billedHours(durationMs);
  if (kind === 'copy')
    return details?.copyUnits ? { diuHours: hours * details.copyUnits } : { copyHours: hours };
  if (kind === 'dataflow') return { dataFlowHours: hours };
  return { ...elsewhere, [kind === 'read' ? 'pipelineHours' : 'externalHours']: hours };
}

function fabricUsage({ type, durationMs, details }: Attempt): Usage {
  const kind = getStepKind(type);
  const billed =
    kind === 'copy' && details?.billing?.find(({ activityType }) => /datamovement/i.test(activityType));
  if (billed) return { fabricCopyUnitHours: billed.quantity };
  if (kind !== 'copy' && kind !== 'notebook' && kind !== 'dataflow') return { fabricActivityRuns: 1 };
  if (durationMs === null) return { unpricedAttempts: 1 };
  const hours = durationMs / HOUR;
  if (kind === 'notebook') return { fabricActivityRuns: 1, sparkHours: hours };
  // Dataflow Gen2 draws 12 CU for a query's first ten minutes, and 1.5 after.
  if (kind === 'dataflow')
    return {
      fabricActivityRuns: 1,
      fabricDataflowCuHours: 12 * Math.min(hours, 1 / 6) + 1.5 * Math.max(hours - 1 / 6, 0),
    };
  return details?.copyUnits
    ? { fabricCopyUnitHours: billedHours(durationMs) * details.copyUnits }
    : { fabricCopyHours: billedHours(durationMs) };
}

export const getUsage = (attempt: Attempt, service: Service): Usage =>
  service === 'fabric' ? fabricUsage(attempt) : sumUsage([{ activityRuns: 1 }, azureUsage(attempt)]);
