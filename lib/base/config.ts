import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { validate } from './validate';

export const RetentionDays = z.coerce
  .number('must be a number of days')
  .int('must be a whole number of days')
  .min(1, 'must be at least 1')
  .max(36_500, 'must be at most 36500');

const Proxies = z
  .string()
  .transform((text) => text.split(/[\s,]+/).filter(Boolean))
  .refine(
    (proxies) => z.array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()])).safeParse(proxies).success,
    'must list IP addresses or ranges, such as 127.0.0.1,10.0.0.0/24',
  );

const Environment = z.object({
  FAILPATH_DATA_DIR: z.string().default('data'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, { error: 'must start with postgresql://', abort: true })
    .refine(
      (url) => URL.canParse(url.replace('@/', '@socket/')),
      'is not a valid address; write # / ? and @ in a password as %23 %2F %3F and %40',
    )
    .optional(),
  FAILPATH_PUBLIC_URL: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).optional(),
  FAILPATH_TRUSTED_PROXIES: Proxies.default([]),
  FAILPATH_SECRET: z.string().min(32, 'must be at least 32 characters').optional(),
  FAILPATH_STORAGE_URL: z
    .string()
    .regex(/^https:\/\/[^\s/?#@]+\/[^\s?#]+$/, "must be a Blob container's https address, with no key in it")
    .optional(),
  FAILPATH_UPGRADE_BACKUP: z.enum(['on', 'off'], 'must be on or off').default('on'),
  FAILPATH_SOURCES: z.string().optional(),
  FAILPATH_RETENTION_DAYS: RetentionDays.optional(),
  FAILPATH_LOG_FORMAT: z.enum(['json', 'text'], 'must be json or text').optional(),
  FAILPATH_DEMO: z.literal('1').optional(),
});

export const VARIABLES = Object.keys(Environment.shape);

/** Probably misspelt, and so silently without effect. */
export const findUnknownVariables = () =>
  Object.keys(process.env).filter((name) => name.startsWith('FAILPATH_') && !VARIABLES.includes(name));

export function readConfig() {
  const env = validate(
    Environment,
    Object.fromEntries(VARIABLES.map((name) => [name, process.env[name] || undefined])),
  );
  return {
    dataDir: resolve(/* turbopackIgnore: true */ env.FAILPATH_DATA_DIR),
    databaseUrl: env.DATABASE_URL,
    publicUrl: env.FAILPATH_PUBLIC_URL && new URL(env.FAILPATH_PUBLIC_URL).origin,
    trustedProxies: env.FAILPATH_TRUSTED_PROXIES,
    storageUrl: env.FAILPATH_STORAGE_URL?.replace(/\/$/, ''),
    skipsUpgradeBackup: env.FAILPATH_UPGRADE_BACKUP === 'off',
    secret: env.FAILPATH_SECRET,
    // The demo asks for no sign-in, so real data must never get into it.
    sourcesFile: env.FAILPATH_DEMO ? undefined : env.FAILPATH_SOURCES,
    retentionDays: env.FAILPATH_RETENTION_DAYS,
    demo: env.FAILPATH_DEMO === '1',
  };
}

/** Writes the key beside its place and then puts it there, so that no process ever reads half of one. */
function storeSecret(secret: string, put: (from: string, to: string) => void) {
  const { dataDir } = readConfig();
  const partial = join(dataDir, `secret.${randomBytes(6).toString('hex')}.partial`);
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(partial, secret, { mode: 0o600, flush: true });
    put(partial, join(dataDir, 'secret.key'));
  } finally {
    rmSync(partial, { force: true });
  }
}

export const replaceSecret = (secret: string) => storeSecret(secret, renameSync);

/** The key behind sessions and encrypted data. It is kept, or a restart would sign everyone out. */
export function getInstallSecret(): string {
  const { secret, dataDir } = readConfig();
  if (secret) return secret;
  const file = join(dataDir, 'secret.key');
  try {
    if (!existsSync(file)) storeSecret(randomBytes(32).toString('hex'), linkSync);
  } catch (error) {
    // Another process may have made it first.
    if (!existsSync(file)) throw error;
  }
  return readFileSync(file, 'utf8').trim();
}
