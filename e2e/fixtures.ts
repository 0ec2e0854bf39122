import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { NewToken, createToken } from '@/lib/auth/tokens';
import { validate } from '@/lib/base/validate';
import { at } from '../test/wire';
import { startInstall } from './install';
import { breachesOf } from './openapi';

export { expect };

export const PHONE = { width: 390, height: 800 };

/** A recent time, in the minutes that the builders of test/wire.ts take. */
export const hoursAgo = (hours) => Math.round((Date.now() - at(0).getTime()) / 60_000 - hours * 60);

export const test = base.extend({
  /** Environment variables for `install`. */
  env: [{}, { option: true }],

  /** A new, empty install. */
  install: async ({ env, browser }, provide) => {
    const install = await startInstall('serve', env);
    await provide(install);
    // A page that outlived its server would report its last requests as errors.
    const pages = browser.contexts().flatMap((context) => context.pages());
    await Promise.all(pages.map((page) => page.close()));
    await install.stop();
  },

  /** The demo, which the tests of one worker share, so they only read it. */
  demo: [
    async ({}, provide) => {
      const demo = await startInstall('demo');
      await provide(demo);
      await demo.stop();
    },
    { scope: 'worker', timeout: 300_000 },
  ],

  /** From an empty install, so that only the tests that look at the demo wait for it. */
  openApi: [
    async ({}, provide) => {
      const install = await startInstall();
      const viewer = validate(NewToken, { role: 'viewer', name: 'Tests' });
      const headers = {
        Authorization: `Bearer ${(await createToken(install.db, COMMAND_LINE, viewer)).token}`,
      };
      const document = await (await fetch(`${install.url}/api/openapi.json`, { headers })).json();
      await install.stop();
      await provide(document);
    },
    { scope: 'worker' },
  ],

  /** Fails a test on any console error, and on any answer of the API that breaks the OpenAPI document. */
  page: async ({ page, openApi }, provide) => {
    const errors = [];
    page.on('response', async (response) => {
      const path = new URL(response.url()).pathname;
      if (!path.startsWith('/api/v1/')) return;
      // The browser drops the body once it has left the page.
      const json = await response.text().catch(() => null);
      const answer = { method: response.request().method(), path, status: response.status(), json };
      errors.push(...breachesOf(openApi, answer));
    });
    page.on('pageerror', (error) => errors.push(error.message));
    // The browser logs each refused request, and tests provoke those.
    page.on(
      'console',
      (line) =>
        line.type() === 'error' && !/^Failed to load resource/.test(line.text()) && errors.push(line.text()),
    );
    await provide(page);
    expect(errors).toEqual([]);
  },
});

const waitUntilReady = (page) => page.locator('html[data-ready]').waitFor({ state: 'attached' });

/** Opens a page and waits until it answers to clicks and keys. */
export async function open(page, url) {
  await page.goto(url);
  await waitUntilReady(page);
}

/** Waits until every source has been read once and all is judged. Runs arrive before their definitions. */
export async function waitUntilSynced({ db: { client } }) {
  await expect.poll(() => client.source.count({ where: { lastGoodAt: null } })).toBe(0);
  await expect.poll(() => client.pending.count()).toBe(0);
}

/** No serious accessibility fault, and nothing wider than the screen. */
export async function expectUsable(page) {
  await waitUntilReady(page);
  // Next sends the title apart from the page, so it can come later.
  await expect(page).toHaveTitle(/\S/);
  const { violations } = await new AxeBuilder({ page }).options({ resultTypes: ['violations'] }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    page.url(),
  ).toEqual([]);
  expect(
    await page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
    page.url(),
  ).toBeLessThanOrEqual(0);
}
