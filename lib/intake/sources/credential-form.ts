import { uniq } from 'es-toolkit';
import { z } from 'zod';
import {
  HttpsAddress,
  OWN_CREDENTIAL_FIELDS,
  credentialShape,
} from '@/lib/intake/connectors/azure/credentials';
import { FABRIC_ADDRESS } from '@/lib/intake/connectors/fabric/settings';
import { MANAGEMENT, SYNAPSE_AUDIENCE } from '@/lib/intake/connectors/factory/settings';
import type { Field } from '@/lib/intake/connectors/source-fields';
import type { SettingsForm } from './settings';

const GRAPH_ADDRESS = 'https://graph.microsoft.com';

/** Where Microsoft's public cloud serves tables: Fabric, Azure SQL, Synapse SQL and storage accounts. */
const TABLE_HOSTS = [
  'fabric.microsoft.com',
  'database.windows.net',
  'sql.azuresynapse.net',
  'blob.core.windows.net',
];

const Settings = z.object({
  ...credentialShape,
  managementAddress: HttpsAddress.default(MANAGEMENT),
  synapseAddress: HttpsAddress.default(SYNAPSE_AUDIENCE),
  fabricAddress: HttpsAddress.default(FABRIC_ADDRESS),
  graphAddress: HttpsAddress.default(GRAPH_ADDRESS),
  otherHosts: z
    .array(
      z
        .string()
        .trim()
        .toLowerCase()
        .regex(/^[\w-]+(\.[\w-]+)*(:\d{1,5})?$/, 'must be host names, such as sql.example.com'),
      'must be a list of host names',
    )
    .max(100)
    .default([]),
});
export type SharedCredential = z.infer<typeof Settings>;

const makeAddressField = (name: keyof SharedCredential, label: string, placeholder: string): Field => ({
  name,
  label,
  placeholder,
  advanced: true,
});

/** An origin or a host, as one spelling. The usual ports of HTTPS and SQL Server go without saying. */
const toHost = (address: string) => address.replace('https://', '').replace(/:(443|1433)$/, '');

/** The settings of a shared credential. */
export const CREDENTIAL_FORM: SettingsForm<SharedCredential> = {
  fields: [
    ...OWN_CREDENTIAL_FIELDS,
    makeAddressField('managementAddress', 'Resource Manager address', MANAGEMENT),
    makeAddressField('synapseAddress', 'Synapse address of the cloud', SYNAPSE_AUDIENCE),
    makeAddressField('fabricAddress', 'Fabric address', FABRIC_ADDRESS),
    makeAddressField('graphAddress', 'Microsoft Graph address', GRAPH_ADDRESS),
    {
      name: 'otherHosts',
      label: 'Other hosts',
      type: 'list',
      advanced: true,
      help: 'One on each line. Tokens go only to the addresses above, to SQL and storage in Microsoft’s public cloud, and to these hosts and those under them.',
    },
  ],
  settings: Settings,
  hosts: ({ authority, managementAddress, synapseAddress, fabricAddress, graphAddress, otherHosts }) =>
    uniq(
      [authority, managementAddress, synapseAddress, fabricAddress, graphAddress, ...otherHosts].map(toHost),
    ),
};

/** The first of these hosts that a credential was not entered for. */
export function findForeignHost(credential: SharedCredential, addresses: string[]): string | undefined {
  const known = [...CREDENTIAL_FORM.hosts(credential), ...TABLE_HOSTS];
  return addresses.map(toHost).find((host) => !known.some((one) => host === one || host.endsWith(`.${one}`)));
}
