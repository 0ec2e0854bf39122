// Usage: npm run screenshots. Retakes the manual's pictures from the demo.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { findChromium } from './chromium';
import { whileServing } from './serving';

interface Incident {
  pipelineId: string;
  occurrences: number;
  runbook: object | null;
  runIds: string[];
}

async function takeAll(url: string) {
  const swallowed = (await (await fetch(`${url}/api/v1/incidents?kind=swallowed`)).json()) as Incident[];
  const incident = swallowed.find(({ runbook, occurrences }) => runbook && occurrences > 1);
  if (!incident) throw new Error('The demo has no recurring swallowed failure with a runbook.');
  const pictures = {
    'swallowed-run': `/runs/${incident.runIds.at(-1)}`,
    triage: '/',
    grid: `/pipelines/${incident.pipelineId}`,
  };
  const browser = await chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 } });
  for (const [name, path] of Object.entries(pictures)) {
    await page.goto(url + path, { waitUntil: 'networkidle' });
    await page.locator('.animate-pulse').first().waitFor({ state: 'detached' });
    await page.screenshot({ path: join('docs', 'images', `${name}.png`) });
  }
  await browser.close();
}

const dataDir = mkdtempSync(join(tmpdir(), 'failpath-screenshots-'));
const command = { file: join('dist', 'failpath.js'), env: { ...process.env, FAILPATH_DATA_DIR: dataDir } };
await whileServing(command, 'demo', ({ url }) => takeAll(url)).finally(() =>
  rmSync(dataDir, { recursive: true }),
);
