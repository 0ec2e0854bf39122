import { failed, hour, pipelineFiles, ran, reload } from '../test/warehouse';
import { at } from '../test/wire';
import { expect, open, test } from './fixtures';

/** The warehouse's day number of today. */
const today = Math.floor((Date.now() - at(0)) / 86_400_000);

const loadNights = (install, ...runs) =>
  install.load(
    ...pipelineFiles({ orders: [reload('src.orders', 'silver.orders')] }),
    runs.map(([first]) => first),
    runs.flatMap(([, ...rows]) => rows),
  );

test('an operator sets a ready-by time, and sees its record on the asset and in the review', async ({
  page,
  install,
}) => {
  const night = (ago) => (ago === 3 ? failed : ran)('orders', `night-${ago}`, hour(today - ago, 2));
  await loadNights(install, ...[5, 4, 3, 2, 1].map(night));
  await install.signIn(page, 'operator');
  await open(page, `${install.url}/data`);
  await page.getByRole('link', { name: 'silver.orders' }).first().click();
  await page.getByRole('button', { name: 'Set a ready-by time' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  const card = page.getByRole('region', { name: 'Ready by' });
  await expect(card).toContainText('Ready by 07:00 on 3 of 4 days.');
  await expect(card).toContainText('silver.orders was incomplete, because Copy failed in orders.');

  await open(page, `${install.url}/review?days=7`);
  const line = page.getByRole('region', { name: 'Was the data ready in time?' });
  await expect(line).toContainText(
    /Ready by 07:00 on 3 of 4 days\. Another (day|\d days) could not be proved\./,
  );
  await line.getByRole('link', { name: 'silver.orders' }).click();
  await card.getByRole('button', { name: 'Remove' }).click();
  await expect(card).toContainText('No time is set');
});

test('a gate token gets a yes or a failing no, and can read nothing', async ({ request, install }) => {
  const minutesAgo = (minutes) => (Date.now() - at(0)) / 60_000 - minutes;
  const headers = { Authorization: `Bearer ${await install.failpath('token', 'create', '--role', 'gate')}` };
  const data = { assets: ['silver.orders'], loadedSince: at(minutesAgo(90)).toISOString(), waitSeconds: 10 };
  const ask = () => request.post(`${install.url}/api/v1/gate`, { headers, data });

  await loadNights(install, ran('orders', 'good', minutesAgo(60)));
  expect(await (await ask()).json()).toMatchObject({ whole: true, assets: [{ name: 'silver.orders' }] });
  await loadNights(install, failed('orders', 'bad', minutesAgo(30)));
  const no = await ask();
  expect([no.status(), (await no.json()).error.message]).toEqual([
    409,
    expect.stringContaining('Copy failed in orders'),
  ]);
  expect((await request.get(`${install.url}/api/v1/assets`, { headers })).status()).toBe(403);
});
