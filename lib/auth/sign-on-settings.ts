import { z } from 'zod';
import type { Reader } from '@/lib/db';
import { readValue } from '@/lib/store/loaders/settings';
import { oneLine } from '@/lib/base/validate';
import { NO_ACCESS, ROLES } from './rights';
import { ADMINS_SEE_ALL, WorkspaceNames } from './workspace-limit';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

const line = (max: number) => z.string('is needed').trim().max(max).check(oneLine);

/** The client secret goes here, so plain http is for this machine alone. */
const ProviderAddress = line(500).refine((text) => {
  const url = URL.parse(text);
  const secure = url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.includes(url.hostname));
  return secure && !/[@?#]/.test(text);
}, 'must be an https address');

const Mapping = z
  .object({
    value: line(400).min(1, 'name a group or an app role'),
    role: z.enum(ROLES),
    /** Without it, every workspace. */
    workspaces: WorkspaceNames.optional(),
  })
  .refine(({ role, workspaces }) => role !== 'admin' || !workspaces, ADMINS_SEE_ALL);

const common = {
  clientId: line(200).min(1, 'is needed'),
  /** Of several that match, the strongest role wins. */
  mappings: z.array(Mapping).max(200).default([]),
  /** For whoever signs in at the provider and matches no mapping. */
  otherwise: z.enum([NO_ACCESS, 'viewer']).default(NO_ACCESS),
};

export const SignOn = z.discriminatedUnion(
  'provider',
  [
    z.object({
      provider: z.literal('entra'),
      // A GUID, because `common` and `organizations` stand for every tenant.
      tenantId: line(100).toLowerCase().pipe(z.guid("must be your tenant's GUID")),
      authority: ProviderAddress.transform((url) => new URL(url).origin).default(
        'https://login.microsoftonline.com',
      ),
      ...common,
    }),
    z.object({
      provider: z.literal('oidc'),
      issuer: ProviderAddress,
      label: line(40).min(1).default('single sign-on'),
      scopes: line(400)
        .refine((scopes) => scopes.split(' ').includes('openid'), 'must include openid')
        .default('openid profile email'),
      /** The ID token's claims that hold groups or roles. */
      claims: z.array(line(200).min(1)).max(10).default(['groups', 'roles']),
      ...common,
    }),
  ],
  'must be entra or oidc',
);
export type SignOn = z.infer<typeof SignOn>;

export const SIGN_ON_KEY = 'sign-on';

const Stored = z.object({ settings: SignOn, encryptedSecret: z.string() });
export type StoredSignOn = z.infer<typeof Stored>;

export const readStoredSignOn = async (db: Reader) =>
  Stored.optional().parse(await readValue(db, SIGN_ON_KEY));

/** Without the client secret, so it may go to a page. Null while single sign-on is off. */
export const readSignOn = async (db: Reader): Promise<SignOn | null> =>
  (await readStoredSignOn(db))?.settings ?? null;

export const getIssuer = (signOn: SignOn) =>
  signOn.provider === 'entra' ? `${signOn.authority}/${signOn.tenantId}/v2.0` : signOn.issuer;

export const getDiscoveryUrl = (signOn: SignOn) =>
  `${getIssuer(signOn).replace(/\/$/, '')}/.well-known/openid-configuration`;

export const getSignOnScopes = (signOn: SignOn) =>
  signOn.provider === 'entra' ? 'openid profile email' : signOn.scopes;

export const getProviderLabel = (signOn: SignOn) =>
  signOn.provider === 'entra' ? 'Microsoft' : signOn.label;
