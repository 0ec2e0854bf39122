import { createPrivateKey } from 'node:crypto';
import type { TokenCredential } from '@azure/identity';
import { z } from 'zod';
import { badInput } from '@/lib/base/errors';
import type { Field } from '@/lib/intake/connectors/source-fields';

export const Guid = z.string().trim().toLowerCase().pipe(z.guid('must be a GUID'));

/** A service's origin. Tokens are never sent in the clear. */
export const HttpsAddress = z
  .url({ protocol: /^https$/, error: 'must be an https address', abort: true })
  .refine((url) => !url.includes('@'), 'must not hold a user name or password')
  .transform((url) => new URL(url).origin);

/** Spread this into a kind's settings, beside CREDENTIAL_FIELDS. */
export const credentialShape = {
  credential: z.enum(
    ['client-secret', 'certificate', 'azure-cli', 'managed-identity'],
    'must be client-secret, certificate, azure-cli or managed-identity (a source may also say shared)',
  ),
  tenantId: z
    .string()
    .trim()
    .regex(/^[\da-z][\da-z.-]*$/i, "must be the tenant's GUID or domain")
    .optional(),
  clientId: Guid.optional(),
  clientSecret: z.string().trim().optional(),
  secretExpiresOn: z.iso.date('must be a date such as 2027-06-30').optional(),
  certificate: z
    .string()
    .refine(
      (pem) => pem.includes('BEGIN CERTIFICATE') && pem.includes('PRIVATE KEY'),
      'must be PEM text holding both the certificate and its private key',
    )
    .optional(),
  certificatePassword: z.string().optional(),
  cliTenantId: z
    .string()
    .trim()
    .regex(/^[\da-z][\da-z.-]*$/i, "must be the tenant's GUID or domain")
    .optional(),
  identityClientId: Guid.optional(),
  authority: HttpsAddress.default('https://login.microsoftonline.com'),
};
export type CredentialSettings = z.infer<z.ZodObject<typeof credentialShape>>;

const using = (...is: CredentialSettings['credential'][]) => ({ field: 'credential', is });
const app = using('client-secret', 'certificate');

/** All that is entered of a credential, whether it is one source's or shared. */
export const OWN_CREDENTIAL_FIELDS: Field[] = [
  {
    name: 'credential',
    label: 'Sign in with',
    type: 'select',
    required: true,
    options: [
      { value: 'client-secret', label: 'App registration: client secret' },
      { value: 'certificate', label: 'App registration: certificate' },
      { value: 'azure-cli', label: 'Azure CLI login on the Failpath server' },
      { value: 'managed-identity', label: 'Managed identity of the Failpath server' },
    ],
  },
  {
    name: 'tenantId',
    label: 'Tenant ID',
    required: true,
    when: app,
    help: "Directory (tenant) ID on the app registration's Overview page.",
  },
  {
    name: 'clientId',
    label: 'Client ID',
    required: true,
    when: app,
    help: 'Application (client) ID on the same page.',
  },
  {
    name: 'clientSecret',
    label: 'Client secret',
    type: 'secret',
    required: true,
    when: using('client-secret'),
    help: "The secret's Value, not its Secret ID.",
  },
  {
    name: 'secretExpiresOn',
    label: 'Expiry date of the secret',
    type: 'date',
    when: using('client-secret'),
    help: 'Optional. Entra shows it beside the secret. Failpath warns from 30 days before.',
  },
  {
    name: 'certificate',
    label: 'Certificate and private key',
    type: 'secret-text',
    required: true,
    when: using('certificate'),
    help: 'Both as PEM text.',
  },
  {
    name: 'certificatePassword',
    label: 'Password of the private key',
    type: 'secret',
    when: using('certificate'),
  },
  {
    name: 'cliTenantId',
    label: 'Tenant ID',
    when: using('azure-cli'),
    help: "Leave empty for the login's own tenant.",
  },
  {
    name: 'identityClientId',
    label: 'Client ID of the identity',
    when: using('managed-identity'),
    help: 'Leave empty for a system-assigned identity.',
  },
  {
    name: 'authority',
    label: 'Entra address',
    when: app,
    advanced: true,
    placeholder: 'https://login.microsoftonline.com',
    help: 'Change it for a sovereign cloud.',
  },
];

/** A source's: a credential of its own, or the name of a shared one. */
export const CREDENTIAL_FIELDS = OWN_CREDENTIAL_FIELDS.flatMap((field): Field[] =>
  field.name === 'credential'
    ? [
        { ...field, options: [{ value: 'shared', label: 'A shared credential' }, ...(field.options ?? [])] },
        {
          name: 'sharedCredential',
          label: 'Shared credential',
          required: true,
          when: { field: 'credential', is: ['shared'] },
          help: 'They are added under Settings, Credentials.',
        },
      ]
    : [field],
);

/** OpenSSL's own complaint does not mention the password, and is not always the same. */
export function checkKeyOpens(key: string, passphrase: string | undefined): void {
  try {
    createPrivateKey({ key, passphrase });
  } catch {
    throw badInput('The private key cannot be opened. Check its password, and that its PEM text is whole.');
  }
}

/** Exactly the credential that was chosen. Nothing falls back to another. */
export async function createCredential(settings: CredentialSettings): Promise<TokenCredential> {
  const {
    AzureCliCredential,
    ClientCertificateCredential,
    ClientSecretCredential,
    ManagedIdentityCredential,
  } = await import('@azure/identity');
  const { tenantId = '', clientId = '', clientSecret = '', certificate = '', certificatePassword } = settings;
  // Discovery would ask the public cloud about an authority that the admin has already named.
  const options = { authorityHost: settings.authority, disableInstanceDiscovery: true };
  switch (settings.credential) {
    case 'client-secret':
      return new ClientSecretCredential(tenantId, clientId, clientSecret, options);
    case 'certificate':
      checkKeyOpens(certificate, certificatePassword);
      return new ClientCertificateCredential(
        tenantId,
        clientId,
        { certificate, certificatePassword },
        options,
      );
    case 'azure-cli':
      return new AzureCliCredential({ tenantId: settings.cliTenantId, processTimeoutInMs: 30_000 });
    case 'managed-identity':
      return new ManagedIdentityCredential({ clientId: settings.identityClientId });
  }
}
