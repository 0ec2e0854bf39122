import { z } from 'zod';
import { ALLOW_RERUN_FIELD, type Field } from '@/lib/intake/connectors/source-fields';
import {
  CREDENTIAL_FIELDS,
  Guid,
  HttpsAddress,
  credentialShape,
} from '@/lib/intake/connectors/azure/credentials';

// Data Factory and Synapse answer alike, so one connector serves both. "Factory" stands for either.

export const MANAGEMENT = 'https://management.azure.com';
export const SYNAPSE_AUDIENCE = 'https://dev.azuresynapse.net';
/** Data Factory keeps no more. */
export const KEPT_DAYS = 45;
// A factory allows 1,000 monitoring queries a minute, and its portal needs some.
const REQUESTS_PER_MINUTE = 600;

const ResourceName = z
  .string()
  .trim()
  .regex(/^[a-z\d][a-z\d-]{0,62}$/i, 'must be the name alone, in letters, digits and hyphens');
const ResourceGroup = z
  .string()
  .trim()
  .regex(/^[\p{L}\p{N}_().-]{0,89}[\p{L}\p{N}_()-]$/u, "must be the group's name alone");

const common = {
  ...credentialShape,
  allowRerun: z.boolean().default(false),
  historyDays: z.number().int().min(1).max(KEPT_DAYS).default(KEPT_DAYS),
  requestsPerMinute: z.number().int().min(10).max(100_000).default(REQUESTS_PER_MINUTE),
};

export const AdfSettings = z
  .object({
    subscriptionId: Guid,
    resourceGroup: ResourceGroup,
    factory: ResourceName,
    ...common,
    address: HttpsAddress.default(MANAGEMENT),
  })
  .transform(({ subscriptionId, resourceGroup, factory, ...rest }) => {
    const resourceId = `/subscriptions/${subscriptionId}/resourceGroups/${resourceGroup}/providers/Microsoft.DataFactory/factories/${factory}`;
    return {
      ...rest,
      service: 'adf' as const,
      workspace: factory,
      resourceId,
      root: encodeURI(resourceId),
      apiVersion: '2018-06-01',
      scope: `${rest.address}/.default`,
    };
  });

export const SynapseSettings = z
  .object({
    workspace: ResourceName,
    subscriptionId: Guid.optional(),
    resourceGroup: ResourceGroup.optional(),
    ...common,
    address: HttpsAddress.optional(),
    audience: HttpsAddress.default(SYNAPSE_AUDIENCE),
  })
  // Or a token of the server's own identity, for any Azure service, could be sent anywhere.
  .refine(
    ({ address, audience }) =>
      !address || address === audience || address.endsWith(`.${audience.replace('https://', '')}`),
    {
      path: ['address'],
      error: 'must be under the Synapse address of the cloud',
    },
  )
  .transform(({ subscriptionId, resourceGroup, address, audience, ...rest }) => ({
    ...rest,
    service: 'synapse' as const,
    address: address ?? `https://${rest.workspace.toLowerCase()}.${new URL(audience).host}`,
    resourceId:
      subscriptionId && resourceGroup
        ? `/subscriptions/${subscriptionId}/resourceGroups/${resourceGroup}/providers/Microsoft.Synapse/workspaces/${rest.workspace}`
        : '',
    root: '',
    apiVersion: '2020-12-01',
    scope: `${audience}/.default`,
  }));

export type FactorySettings = z.output<typeof AdfSettings> | z.output<typeof SynapseSettings>;

const COMMON_FIELDS: Field[] = [
  ...CREDENTIAL_FIELDS,
  ALLOW_RERUN_FIELD,
  {
    name: 'historyDays',
    label: 'Days of history to read',
    type: 'number',
    advanced: true,
    placeholder: String(KEPT_DAYS),
    help: 'Azure bills for each record read.',
  },
  {
    name: 'requestsPerMinute',
    label: 'Requests a minute',
    type: 'number',
    advanced: true,
    placeholder: String(REQUESTS_PER_MINUTE),
  },
];

export const ADF_FIELDS: Field[] = [
  {
    name: 'subscriptionId',
    label: 'Subscription ID',
    required: true,
    help: "On the factory's Overview page in the Azure portal.",
  },
  { name: 'resourceGroup', label: 'Resource group', required: true },
  { name: 'factory', label: 'Factory name', required: true },
  ...COMMON_FIELDS,
  {
    name: 'address',
    label: 'Resource Manager address',
    advanced: true,
    placeholder: MANAGEMENT,
    help: 'Change it for a sovereign cloud.',
  },
];

export const SYNAPSE_FIELDS: Field[] = [
  { name: 'workspace', label: 'Workspace name', required: true },
  {
    name: 'subscriptionId',
    label: 'Subscription ID',
    help: 'With the resource group, for links to Synapse Studio.',
  },
  { name: 'resourceGroup', label: 'Resource group' },
  ...COMMON_FIELDS,
  {
    name: 'audience',
    label: 'Synapse address of the cloud',
    advanced: true,
    placeholder: SYNAPSE_AUDIENCE,
    help: 'Change it for a sovereign cloud.',
  },
  {
    name: 'address',
    label: 'Development endpoint',
    advanced: true,
    help: 'Only if it is not the workspace name in front of the address above.',
  },
];
