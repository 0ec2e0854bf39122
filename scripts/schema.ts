import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { bindMigrationAwareSqlAdapterFactory, type SqlDriverAdapter } from '@prisma/driver-adapter-utils';

export const dialects = ['sqlite', 'postgres'] as const;
type Dialect = (typeof dialects)[number];

export function schemaFor(dialect: Dialect, source: string): string {
  if (dialect === 'sqlite') return source;
  return source
    .replace('provider = "sqlite"', 'provider = "postgresql"')
    .replace('generated/sqlite', 'generated/postgres')
    .replace(/^(\s+\w+\s+DateTime\??.*)$/gm, '$1 @db.Timestamptz(3)');
}

type Engine = typeof import('@prisma/schema-engine-wasm');
type Bindings = Engine & WebAssembly.ModuleImports & { __wbg_set_wasm(exports: WebAssembly.Exports): void };

// The WebAssembly engine needs no download and no database, unlike `prisma migrate`.
async function loadEngine(): Promise<Engine> {
  const name = '@prisma/schema-engine-wasm/schema_engine_bg';
  const bindings: Bindings = await import(name);
  const bytes = readFileSync(
    join(dirname(createRequire(import.meta.url).resolve(name)), 'schema_engine_bg.wasm'),
  );
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), {
    './schema_engine_bg.js': bindings,
  });
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return bindings;
}

let loaded: Promise<Engine> | undefined;

/** The SQL that turns one schema source into another, or null when they agree. */
export async function diffSchemas(dialect: Dialect, from: string | null, to: string): Promise<string | null> {
  const { SchemaEngine } = await (loaded ??= loadEngine());
  const adapter: SqlDriverAdapter = {
    provider: dialect,
    adapterName: 'none',
    queryRaw: async () => ({ columnNames: [], columnTypes: [], rows: [] }),
    executeRaw: async () => 0,
    executeScript: async () => {},
    startTransaction: () => Promise.reject(new Error('A schema diff needs no transaction.')),
    dispose: async () => {},
  };
  const connect = async () => adapter;
  const factory = bindMigrationAwareSqlAdapterFactory({
    provider: dialect,
    adapterName: 'none',
    connect,
    connectToShadowDb: connect,
  });
  const model = (source: string) => ({
    tag: 'schemaDatamodel' as const,
    files: [{ path: 'schema.prisma', content: schemaFor(dialect, source) }],
  });
  const engine = await SchemaEngine.new(
    { datamodels: [['schema.prisma', schemaFor(dialect, to)]] },
    () => {},
    factory,
  );
  const { exitCode, stdout } = await engine.diff({
    from: from === null ? { tag: 'empty' } : model(from),
    to: model(to),
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  // Creating the schema, even "if not exists", needs a right that a database's user often lacks.
  return exitCode === 0 || !stdout ? null : stdout.replace(/-- CreateSchema\n.*\n\n/, '');
}
