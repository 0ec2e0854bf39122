import { work } from '../test/definitions';
import { failed, pipelineFiles, ran, reload } from '../test/warehouse';
import { expect, expectUsable, hoursAgo, open, test } from './fixtures';

test('a search for a report leads to the load that broke it', async ({ page, demo }) => {
  await open(page, demo.url);
  await page.keyboard.press('/');
  await page.getByRole('dialog').getByRole('combobox').fill('daily sal');
  await page.getByRole('option', { name: /Daily sales/ }).click();
  await expect(page.getByText(/^Stale since .* Copy till receipts failed in Store tills\.$/)).toBeVisible();

  await page
    .getByRole('region', { name: 'Upstream', exact: true })
    .getByRole('link', { name: /bronze.till_receipts/ })
    .click();
  await expect(page.getByText(/^Behind since .* Copy till receipts failed/)).toBeVisible();
  await page
    .getByRole('table', { name: 'Loads' })
    .getByRole('row', { name: /Failed/ })
    .first()
    .getByRole('link')
    .first()
    .click();
  await expect(page.getByRole('list', { name: 'Causes' })).toContainText('gw-datacentre-01');
  await expect(page.getByRole('region', { name: 'What this leaves stale' })).toContainText('Daily sales');
});

test('a person links a notebook, sees its stale input, marks a backfill and removes the link', async ({
  page,
  install,
}) => {
  const runs = [
    failed('bronze', 'b1', hoursAgo(3)),
    ran('score', 'n1', hoursAgo(2), [['Score', { type: 'TridentNotebook' }]]),
  ];
  await install.load(
    ...pipelineFiles({ bronze: [reload('erp.orders', 'bronze.orders')], score: [work('Score')] }),
    runs.map(([run]) => run),
    runs.map(([, row]) => row),
  );
  await install.signIn(page, 'operator');
  const dialog = page.getByRole('dialog');
  const save = async () => {
    await dialog.getByRole('button', { name: 'Save the link' }).click();
    await expect(dialog).toBeHidden();
  };

  await open(page, `${install.url}/data`);
  await expect(page.getByText('1 of 2 working activities is linked')).toBeVisible();
  await page.getByRole('link', { name: 'See what to link next' }).click();
  await page.getByRole('button', { name: 'Link Score' }).click();
  await dialog.getByLabel('Name').fill('ml.scores');
  await dialog.getByLabel('It is stored in').selectOption({ label: 'sql.example.com / shop' });
  await expectUsable(page);
  await save();
  await expect(page.getByText('2 of 2 working activities are linked')).toBeVisible();

  await page.getByRole('link', { name: 'ml.scores' }).click();
  await expect(page.getByText('Failpath may miss stale input')).toBeVisible();
  await page.getByRole('button', { name: 'Link Score' }).click();
  await dialog.getByLabel('This activity').selectOption('fed-by');
  await dialog.getByRole('radio', { name: /^bronze sales/ }).check();
  await save();
  await expect(page.getByText(/^Stale since .* Copy failed in bronze/)).toBeVisible();
  const scores = page.url();

  await open(page, `${install.url}/runs/n1`);
  await expect(page.getByText('This run read what bronze loads while')).toBeVisible();
  await expect(page.getByText('No rerun needed')).toHaveCount(0);
  expect(await install.failpath('run', 'n1')).toMatch(
    /Verdict: clean[^]*Stale input: [^]*Advice: (?!No rerun)/,
  );

  await open(page, scores);
  await page.getByRole('button', { name: 'Remove: Score in score is fed by bronze' }).click();
  await expect(page.getByText(/^Current\. score loaded it/)).toBeVisible();

  await open(page, `${install.url}/data?state=behind`);
  await page.getByRole('link', { name: 'bronze.orders' }).click();
  await page.getByRole('button', { name: 'Mark as backfilled' }).click();
  await dialog.getByRole('button', { name: 'Mark as backfilled' }).click();
  await expect(page.getByText(/^Current\. A person marked it as backfilled/)).toBeVisible();
});
