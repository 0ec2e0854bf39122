// Generates a Prisma client for each database from the one schema.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dialects, schemaFor } from './schema';

const source = readFileSync('prisma/schema.prisma', 'utf8');
for (const dialect of dialects) {
  const file = `prisma/.${dialect}.prisma`;
  // The small build of the query planner takes less memory, and each shape of query is planned only once.
  writeFileSync(
    file,
    schemaFor(dialect, source).replace('generator client {', '$&\n  compilerBuild = "small"'),
  );
  try {
    execFileSync(process.execPath, ['node_modules/prisma/build/index.js', 'generate', '--schema', file], {
      stdio: ['ignore', 'ignore', 'inherit'],
      // Generating never runs the schema engine, but Prisma downloads it unless given some binary.
      env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
    });
  } finally {
    rmSync(file);
  }
}
