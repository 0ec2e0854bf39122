import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/chromium';

export default defineConfig({
  testDir: 'e2e',
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: 'list',
  use: {
    viewport: { width: 1360, height: 900 },
    actionTimeout: 30_000,
    launchOptions: { executablePath: findChromium() },
    // A toast that is still fading in would fail the contrast check.
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
  },
});
