// Usage: npm run store-format. Run it when a format is released, and commit the two files that it writes here.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { currentFormat, storeInstall } from './stored-install';

const dataDir = mkdtempSync(join(tmpdir(), 'failpath-format-'));
await storeInstall(dataDir, import.meta.dirname).finally(() => rmSync(dataDir, { recursive: true }));
console.log(`Stored format ${currentFormat()} in test/formats.`);
