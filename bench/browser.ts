import { type Browser, chromium } from '@playwright/test';
import { sum } from 'es-toolkit';
import { findChromium } from '@/scripts/chromium';
import { type Figure, atMost, percentile } from './report';
import type { Server } from './server';

const VISITS = 5;

/** React marks an element once its handlers are attached. */
function usableAt() {
  const link = document.querySelector('main a[href^="/incidents/"]');
  return !!link && Object.keys(link).some((key) => key.startsWith('__reactProps')) && performance.now();
}

const scriptSizes = () =>
  (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
    .filter(({ name }) => new URL(name).pathname.endsWith('.js'))
    .map(({ encodedBodySize }) => encodedBodySize);

/** With an empty cache. */
async function visit(browser: Browser, { url, cookie }: Server) {
  const context = await browser.newContext();
  await context.addCookies(
    cookie.split('; ').map((pair) => ({
      url,
      name: pair.slice(0, pair.indexOf('=')),
      value: pair.slice(pair.indexOf('=') + 1),
    })),
  );
  const page = await context.newPage();
  await page.goto(url, { waitUntil: 'commit' });
  const ms = Number(await (await page.waitForFunction(usableAt)).jsonValue());
  await page.waitForLoadState('load');
  // The preview's body brings scripts of its own.
  await page.getByRole('region', { name: 'Preview' }).getByRole('heading', { level: 3 }).first().waitFor();
  const bytes = sum(await page.evaluate(scriptSizes));
  await context.close();
  return { ms, bytes };
}

export async function timeBrowser(server: Server): Promise<Figure[]> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const visits = [];
  try {
    while (visits.length < VISITS) visits.push(await visit(browser, server));
  } finally {
    await browser.close();
  }
  return [
    {
      label: 'Usable, median',
      ...atMost(
        percentile(
          visits.map(({ ms }) => ms),
          0.5,
        ),
        1000,
        'ms',
      ),
    },
    {
      label: 'Compressed script',
      ...atMost(Math.max(...visits.map(({ bytes }) => bytes)) / 1000, 200, 'kB'),
    },
  ].map((figure) => ({ table: 'Triage in the browser', ...figure }));
}
