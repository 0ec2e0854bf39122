import { readFileSync } from 'node:fs';
import { load } from '../test/estate';
import { read, row, run } from '../test/wire';
import { PHONE, expect, expectUsable, hoursAgo, open, test } from './fixtures';

test('an error gets a runbook, which is edited, restored and exported', async ({ page, install }) => {
  const start = hoursAgo(3);
  await load(install.db, 'error_code,title\nOLD_CODE,Unused', [run('r1', 'Failed', start)], {
    value: [row('r1', 'Merge', start, { error: 'Process 66 was chosen as the deadlock victim' })],
  });
  await install.signIn(page, 'operator');
  await open(page, `${install.url}/runbooks`);
  await expect(page.getByRole('link', { name: /^Coverage/ })).toContainText('0 of 1 incident');
  await page.getByRole('link', { name: 'Write', exact: true }).click();

  const preview = page.getByRole('region', { name: 'Past errors that would match' });
  await expect(page.getByRole('textbox', { name: 'Steps' })).toHaveValue(/same tables/);
  await expect(preview).toContainText('It would be shown for 1 incident.');
  await page.getByLabel('Pipeline', { exact: true }).fill('other');
  await expect(preview).toContainText('no past incident');
  await page.getByLabel('Pipeline', { exact: true }).fill('night*');
  await expect(preview).toContainText('It would be shown for 1 incident.');
  const steps = '- **Wait**, then "rerun" <img src=x onerror=alert(1)>\n- [Trap](javascript:alert(1))';
  await page.getByLabel('Title').fill('=Locks in Århus');
  await page.getByRole('textbox', { name: 'Steps' }).fill(steps);
  await expectUsable(page);
  await page.getByRole('button', { name: 'Save' }).click();

  const shown = page.getByRole('region', { name: 'Steps' });
  await expect(shown.locator('strong')).toHaveText('Wait');
  await expect(shown).toContainText('<img src=x');
  await expect(shown.locator('img, [href^=javascript]')).toHaveCount(0);
  await expect(page.getByRole('table', { name: 'Incidents' })).toContainText('deadlock victim');
  const address = page.url();
  const api = address.replace('/runbooks', '/api/v1/runbooks');

  await page.getByRole('link', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'Steps' }).fill('Mine');
  await page.request.put(api, { data: { ...(await (await page.request.get(api)).json()), steps: 'Theirs' } });
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('changed this runbook while you were editing')).toBeVisible();
  await expect(page.getByRole('textbox', { name: 'Steps' })).toHaveValue('Mine');

  await open(page, address);
  await expect(page.getByRole('list', { name: 'Versions' }).locator('ins')).toContainText('Theirs');
  await page.getByRole('button', { name: 'Restore' }).click();
  await expect(shown.locator('strong')).toHaveText('Wait');
  await expectUsable(page);

  await install.signIn(page, 'viewer');
  await page.setViewportSize(PHONE);
  await open(page, `${install.url}/runbooks?matched=no`);
  await expect(page.getByRole('link', { name: /^Coverage/ })).toContainText('100.0%');
  await expect(page.getByRole('table', { name: 'Runbooks' }).locator('tbody tr')).toHaveText([/Unused/]);
  await expect(page.getByRole('link', { name: 'New runbook' })).toBeHidden();
  expect((await page.request.delete(api)).status()).toBe(403);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export CSV' }).click(),
  ]);
  const csv = readFileSync(await download.path());
  expect(String(csv)).toContain(",'=Locks in Århus,");
  expect((await read(csv)).facts.map(({ runbook }) => runbook)).toMatchObject([
    { errorCode: 'OLD_CODE' },
    { title: '=Locks in Århus', pipeline: 'night*', steps },
  ]);
});
