// Usage: npm run migration -- NAME. Writes both dialects' SQL for the changes since the last migration.
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dialects, diffSchemas } from './schema';

const name = process.argv[2];
if (!name || !/^[a-z0-9-]+$/.test(name))
  throw new Error('Name the migration: npm run migration -- add-owners');

const snapshot = 'prisma/migrations/latest.prisma';
const previous = existsSync(snapshot) ? readFileSync(snapshot, 'utf8') : null;
const current = readFileSync('prisma/schema.prisma', 'utf8');

for (const dialect of dialects) {
  const sql = await diffSchemas(dialect, previous, current);
  if (sql === null) throw new Error('The schema has not changed since the last migration.');
  const folder = `prisma/migrations/${dialect}`;
  mkdirSync(folder, { recursive: true });
  const file = `${folder}/${String(readdirSync(folder).length + 1).padStart(4, '0')}-${name}.sql`;
  writeFileSync(file, sql);
  console.log(`Wrote ${file}`);
}
writeFileSync(snapshot, current);
