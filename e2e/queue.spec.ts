import { row, run } from '../test/wire';
import { expect, hoursAgo, open, test } from './fixtures';

function failures(steps, hours, pipelineName = 'nightly') {
  const ids = steps.map((step) => `${pipelineName}-${step}-${hours}`.toLowerCase());
  return [
    ids.map((id, i) => run(id, 'Failed', hoursAgo(hours) - i, { pipelineName })),
    ids.map((id, i) =>
      row(id, steps[i], hoursAgo(hours) - i, { pipelineName, error: `${steps[i]} broke down` }),
    ),
  ];
}

test('the queue is emptied by keyboard and in bulk, with undo, conflicts and regressions', async ({
  page,
  install,
  browser,
}) => {
  await install.load(
    ...failures(['Extract', 'Merge', 'Publish'], 5),
    ...['east', 'north', 'west'].flatMap((name) => failures(['Gateway'], 6, name)),
  );
  await install.signIn(page, 'operator');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await open(page, install.url);
  const rows = page.locator('[data-incidents]');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await expect(rows).toContainText(['Extract', 'Merge', 'Publish', 'One error in 3 pipelines']);

  await test.step('resolve and undo', async () => {
    await press('j', 'e');
    await expect(page.getByText('Resolved Extract.')).toBeVisible();
    await expect(rows).toHaveCount(3);
    await expect(page.getByRole('link', { name: 'Merge', exact: true })).toBeFocused();
    await press('z');
    await expect(rows).toHaveCount(4);
  });

  await test.step('acknowledge, assign and note', async () => {
    await press('a');
    await expect(rows.nth(1).getByTitle('By Operator')).toBeVisible();
    await press('m');
    await expect(page.getByLabel('Assign to')).toBeFocused();
    await press('Tab', 'Enter');
    await expect(rows.nth(1)).toContainText('Assigned to Operator');
    await press('n');
    await page.getByLabel('Note', { exact: true }).fill('Asked the vendor');
    await press('Tab', 'Enter');
    await expect(page.getByText('Added the note.')).toBeVisible();
    await page.getByRole('button', { name: 'Copy handover' }).click();
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toMatch(/6 open incidents.*Merge in nightly.*Asked the vendor/s);
    await page.getByLabel('Whose').selectOption('mine');
    await expect(rows).toHaveText([/Merge/]);
    await page.getByLabel('Whose').selectOption('');
  });

  await test.step('a fold opens, and is snoozed as one', async () => {
    await page.getByRole('button', { name: /One error in 3 pipelines/ }).click();
    await expect(rows).toHaveCount(7);
    await press('x');
    await page.getByRole('button', { name: 'Snooze' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Snooze' }).click();
    await expect(rows).toHaveCount(3);
  });

  await test.step('a teammate who was first wins', async () => {
    await page.getByLabel('Select Publish in nightly').check();
    await page.getByRole('button', { name: 'Accept as intended' }).click();
    await page.getByLabel('Why is it intended?').fill('Best effort');
    const other = await browser.newPage();
    await install.signIn(other, 'admin');
    await open(other, `${install.url}/incidents/${await rows.last().getAttribute('data-incidents')}`);
    await other.getByRole('button', { name: 'Resolve' }).click();
    await expect(other.getByRole('heading', { level: 1 })).toContainText('Resolved');
    await other.close();
    await page.getByRole('dialog').getByRole('button', { name: 'Accept' }).click();
    await expect(page.getByRole('dialog')).toContainText('Admin has just resolved the incident in Publish');
    await press('Escape');
  });

  await test.step('the queue empties, and a regression comes back by itself', async () => {
    await expect(rows).toHaveCount(2);
    await page.getByLabel('Select all').check();
    await page.getByRole('button', { name: 'Resolve' }).click();
    await expect(page.getByText('No open incidents')).toBeVisible();
    await install.load(...failures(['Merge'], 1));
    await expect(rows).toHaveText([/Merge.*Regressed/]);
  });

  await test.step('the palette finds an error', async () => {
    await press('Control+k');
    await page.getByRole('combobox', { name: 'Search' }).fill('extract broke');
    await expect(page.getByRole('option').first()).toContainText('Extract in nightly');
    await press('Enter');
    await expect(page.getByRole('heading', { level: 1 })).toContainText('Extract');
  });
});
