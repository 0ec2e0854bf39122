import { randomUUID } from 'node:crypto';
import { makeResourceId } from '@/lib/features/demo/ids';
import { CERTIFICATE_FILES, makeCertificate } from '../test/certificate';
import { CLIENT_SECRET } from '../test/stand-ins/entra';
import { startServices } from '../test/stand-ins/services';
import { activity, at, definition, row, run } from '../test/wire';
import { PHONE, expect, expectUsable, hoursAgo, open, test, waitUntilSynced } from './fixtures';

const RUN = randomUUID();

test.use({ env: { NODE_EXTRA_CA_CERTS: CERTIFICATE_FILES.cert, NO_PROXY: '127.0.0.1' } });

let world;
test.beforeAll(makeCertificate);
test.beforeEach(async () => {
  const [start, workspace] = [hoursAgo(3), { name: 'sales', service: 'adf' }];
  const activities = [
    row(RUN, 'Load stock', start),
    row(RUN, 'Load orders', start + 1, { error: 'The service is busy (503).' }),
  ];
  const steps = [
    activity('Load stock'),
    activity('Load orders', 'Copy', { 'Load stock': 'Succeeded' }, { sink: { type: 'AzureSqlSink' } }),
  ];
  world = await startServices([
    {
      ...workspace,
      resourceId: makeResourceId(workspace),
      pipelines: [{ definition: { content: definition(steps) } }],
      runs: [
        {
          runId: RUN,
          pipeline: 'nightly',
          startedAt: at(start),
          updatedAt: at(start + 30),
          run: run(RUN, 'Failed', start),
          activities,
        },
      ],
    },
  ]);
});
test.afterEach(() => world.close());

test('an admin connects a factory, is told of a missing role, and is warned when it breaks', async ({
  page,
  install,
}) => {
  const { settings } = world.source('adf');
  await install.signIn(page, 'admin');
  await open(page, `${install.url}/sources`);
  await page.getByRole('link', { name: 'Add source' }).click();
  await page.getByRole('link', { name: /Azure Data Factory/ }).click();
  await page.getByLabel('Sign in with').selectOption('client-secret');
  await page.getByText('Advanced').click();
  const typed = {
    Name: 'Sales factory',
    'Subscription ID': settings.subscriptionId,
    'Resource group': settings.resourceGroup,
    'Factory name': settings.factory,
    'Tenant ID': settings.tenantId,
    'Client ID': settings.clientId,
    'Client secret': CLIENT_SECRET,
    'Entra address': settings.authority,
    'Resource Manager address': settings.address,
    'Days of history to read': '3',
  };
  for (const [label, value] of Object.entries(typed))
    await page.getByLabel(label, { exact: true }).fill(value);
  world.denied.add('runs');
  await page.getByRole('button', { name: 'Test connection' }).click();
  await expect(page.getByRole('list', { name: 'Checks' })).toContainText('querypipelineruns/action');
  await expectUsable(page);

  world.denied.clear();
  await page.getByRole('button', { name: 'Add source' }).click();
  const card = page.getByRole('region', { name: 'Sales factory' });
  await expect(card.getByText('Current', { exact: true })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Workspaces' })).toContainText('From Sales factory');
  await card.getByRole('button', { name: 'Test connection' }).click();
  await expect(page.getByRole('dialog').getByRole('img', { name: 'Passed' })).toHaveCount(7);
  await page.keyboard.press('Escape');

  world.entra.secretExpired = true;
  await card.getByRole('button', { name: 'Sync now' }).click();
  await expect(card).toContainText('The client secret has expired');
  await page.setViewportSize(PHONE);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectUsable(page);
  const edit = install.url + (await card.getByRole('link', { name: 'Edit' }).getAttribute('href'));
  await open(page, `${install.url}/settings`);
  await expect(page.getByText('Source "Sales factory" is failing')).toBeVisible();

  world.entra.secretExpired = false;
  await open(page, edit);
  expect(await page.content()).not.toContain(CLIENT_SECRET);
  expect(await (await page.request.get(edit.replace('/sources', '/api/v1/sources'))).text()).not.toContain(
    CLIENT_SECRET,
  );
  await page.getByText('Advanced').click();
  await page.getByLabel('Resource Manager address').fill(world.elsewhere);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Client secret is needed again')).toBeVisible();
  await page.getByLabel('Resource Manager address').fill(settings.address);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(card.getByText('Current', { exact: true })).toBeVisible();
  await expect(page.getByText('is failing')).toBeHidden();

  await install.signIn(page, 'viewer');
  await open(page, `${install.url}/sources`);
  await expect(card).toBeVisible();
  await expect(card.getByRole('button')).toHaveCount(0);
});

test('an operator reruns a failed run once, after reading its risks, and follows the new run', async ({
  page,
  install,
}) => {
  const token = await install.failpath('token', 'create', '--role', 'admin');
  await page.request.post(`${install.url}/api/v1/sources`, {
    headers: { authorization: `Bearer ${token}` },
    data: world.source('adf', { allowRerun: true, historyDays: 1 }),
  });
  await waitUntilSynced(install);
  await install.signIn(page, 'operator');
  await open(page, `${install.url}/runs/${RUN}`);
  await page.getByRole('button', { name: 'Rerun…' }).click();
  const dialog = page.getByRole('dialog', { name: 'Rerun nightly?' });
  await expect(dialog).toContainText('Load orders adds rows or files');
  await expectUsable(page);
  const confirm = dialog.getByRole('button', { name: 'Rerun from failed activity' });
  await confirm.click();
  await dialog.getByLabel('I have read the advice').check();
  expect(world.requests(/createRun/)).toEqual([]);
  await confirm.dblclick();

  const started = page.getByRole('status').filter({ hasText: 'Operator asked for a rerun' });
  await expect(started).toContainText('It started as run');
  await expect(page.getByRole('button', { name: 'Rerun…' })).toBeHidden();
  expect(world.requests(/createRun/)).toHaveLength(1);
  await started.getByRole('link').click();
  await expect(page.getByText('This run is still running.').first()).toBeVisible({ timeout: 90_000 });
});
