import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

/** The browser named by CHROMIUM_PATH, else one on PATH, else Playwright's own, which is fetched if need be. */
export function findChromium(): string {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].map((name) =>
    which.sync(name, { nothrow: true }),
  );
  const found = process.env.CHROMIUM_PATH || onPath.find(Boolean);
  if (found) return found;
  if (!existsSync(chromium.executablePath()))
    execFileSync(process.execPath, ['node_modules/@playwright/test/cli.js', 'install', 'chromium'], {
      stdio: 'inherit',
    });
  return chromium.executablePath();
}
