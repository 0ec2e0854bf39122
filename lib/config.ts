import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { validate } from './validate';

const Environment = z.object({
  FAILPATH_DATA_DIR: z.string().default('data'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must start with postgresql://')
    .optional(),
  FAILPATH_PUBLIC_URL: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).optional(),
  FAILPATH_SECRET: z.string().min(32, 'must be at least 32 characters').optional(),
  FAILPATH_DEMO: z.literal('1').optional(),
});

export function readConfig() {
  const env = validate(
    Environment,
    Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)),
  );
  return {
    dataDir: resolve(/* turbopackIgnore: true */ env.FAILPATH_DATA_DIR),
    databaseUrl: env.DATABASE_URL,
    publicUrl: env.FAILPATH_PUBLIC_URL && new URL(env.FAILPATH_PUBLIC_URL).origin,
    secret: env.FAILPATH_SECRET,
    demo: env.FAILPATH_DEMO === '1',
  };
}

/** The key behind sessions and encrypted data. It is kept, or a restart would sign everyone out. */
export function installSecret(): string {
  const { secret, dataDir } = readConfig();
  if (secret) return secret;
  const file = join(dataDir, 'secret.key');
  if (!existsSync(file)) {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(file, randomBytes(32).toString('hex'), { mode: 0o600, flag: 'wx' });
  }
  return readFileSync(file, 'utf8').trim();
}
