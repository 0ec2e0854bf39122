import { range } from 'es-toolkit';
import { work } from '../test/definitions';
import { load } from '../test/estate';
import { definition, row, run } from '../test/wire';
import { PHONE, expect, expectUsable, hoursAgo, open, test } from './fixtures';

test('the review prints all of itself, and the night and the grid lead to runs and durations', async ({
  page,
  install,
}) => {
  const start = hoursAgo(30);
  const steps = range(20).map((n) => work(`S${n}`, n ? { [`S${n - 1}`]: 'Succeeded' } : {}));
  await load(
    install.db,
    definition(steps, 'p0'),
    range(12).flatMap((n) => [
      run(`r${n}`, n ? 'Succeeded' : 'Failed', start, { pipelineName: `p${n}` }),
      row(`r${n}`, 'S0', start, { pipelineName: `p${n}`, minutes: 3, error: n ? undefined : 'Disk broke' }),
    ]),
  );
  await install.signIn(page, 'viewer');
  await page.setViewportSize(PHONE);

  await open(page, `${install.url}/review`);
  await expect(page.getByLabel('Period').locator(':checked')).toHaveText('Last whole week');
  await page.getByLabel('Period').selectOption('7');
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(/\(1 of 12 runs\).*Fix p0 first/);
  await expect(page.getByRole('heading', { name: 'Repeat offenders' })).toHaveCount(0);
  const table = page.getByRole('table', { name: 'Failure rates by pipeline' });
  await expect(table.getByRole('row')).toHaveCount(11);
  await page.evaluate(() => {
    window.print = () =>
      (document.body.dataset.printed = document.querySelectorAll('#pipeline tbody tr').length);
  });
  await page.getByRole('button', { name: 'Print' }).click();
  await expect(page.locator('body')).toHaveAttribute('data-printed', '12');
  await page.emulateMedia({ media: 'print' });
  await expect(table.getByRole('row')).toHaveCount(13);
  await expect(table.getByRole('columnheader')).toHaveCount(7);
  await page.emulateMedia({ media: 'screen' });

  const [{ startedAt, pipelineId }] = await (
    await page.request.get(`${install.url}/api/v1/runs?verdict=failed`)
  ).json();
  const night = new Date(Date.parse(startedAt) + 6 * 3_600_000).toISOString().slice(0, 10);
  await open(page, `${install.url}/runs?night=${night}`);
  await expect(page.getByRole('list', { name: 'Runs by pipeline' }).getByRole('listitem')).toHaveCount(12);
  await expect(page.getByRole('link', { name: /^Failed: p0/ })).toHaveAttribute('href', '/runs/r0');
  await expectUsable(page);

  await open(page, `${install.url}/pipelines/${pipelineId}?days=1`);
  await expect(page.getByText('No run of this pipeline is known in this period')).toBeVisible();
  const first = await page.getByRole('group', { name: /^S0:/ }).boundingBox();
  const zoom = await page.getByRole('button', { name: 'Zoom out' }).boundingBox();
  expect(zoom.y + zoom.height).toBeLessThanOrEqual(first.y);
  await page.getByLabel('Period').selectOption('7');
  await page.getByRole('table', { name: 'Activities by run' }).getByRole('link', { name: 'S0' }).click();
  await expect(
    page.getByRole('region', { name: 'S0 in p0' }).getByRole('link', { name: /^Longest attempt/ }),
  ).toContainText('3m');
  await expectUsable(page);
});
