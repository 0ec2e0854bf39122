import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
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
  install: async ({ env }, provide) => {
    const install = await startInstall('serve', env);
    await provide(install);
    await install.stop();
  },

  /** The demo, which all tests share, so they only read it. */
  demo: [
    async ({}, provide) => {
      const demo = await startInstall('demo');
      await provide(demo);
      await demo.stop();
    },
    { scope: 'worker', timeout: 300_000 },
  ],

  openApi: [
    async ({ demo }, provide) => provide(await (await fetch(`${demo.url}/api/openapi.json`)).json()),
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

/** Opens a page and waits until it answers to clicks and keys. */
export async function open(page, url) {
  await page.goto(url);
  await page.locator('html[data-ready]').waitFor({ state: 'attached' });
}

/** No serious accessibility fault, and nothing wider than the screen. */
export async function expectUsable(page) {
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
