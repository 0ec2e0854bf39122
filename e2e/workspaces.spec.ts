import { OAuth2Server } from 'oauth2-mock-server';
import { CERTIFICATE_FILES, makeCertificate } from '../test/certificate';
import { LATE_CLOCK, buildFactory, listReruns } from '../test/gateway-outage';
import { startServices } from '../test/stand-ins/services';
import { run } from '../test/wire';
import { makeResourceId } from '@/lib/features/demo/ids';
import { expect, expectUsable, hoursAgo, open, test, waitUntilSynced } from './fixtures';

test.use({ env: { NODE_EXTRA_CA_CERTS: CERTIFICATE_FILES.cert, NO_PROXY: '127.0.0.1' } });
test.beforeAll(makeCertificate);

const buildTeam = (name, pipeline) => ({
  ...buildFactory([{ name: pipeline, from: `erp.${pipeline}`, to: `bronze.${pipeline}` }], hoursAgo(1)),
  ...{ name, resourceId: makeResourceId({ name, service: 'adf' }) },
});

test('an operator who is limited to one factory can rerun its pipeline, and can neither see nor rerun another team’s', async ({
  page,
  install,
}) => {
  const [sales, finance] = [buildTeam('sales', 'orders'), buildTeam('finance', 'payroll')];
  const world = await startServices([sales, finance], LATE_CLOCK);
  const [ours, theirs] = [sales, finance].map(({ runs }) => runs[0].runId);
  await install.account('operator');
  await install.signIn(page, 'admin');
  for (const name of ['sales', 'finance']) {
    const data = world.source('adf', { allowRerun: true, historyDays: 1 }, name);
    await expect(await page.request.post(`${install.url}/api/v1/sources`, { data })).toBeOK();
  }
  await expect.poll(() => install.db.client.incident.count({ where: { state: 'open' } })).toBe(2);
  await waitUntilSynced(install);

  const dialog = page.getByRole('dialog');
  await open(page, `${install.url}/settings/users`);
  const operator = page.getByRole('row', { name: 'operator@example.com' });
  await operator.getByRole('button', { name: 'Edit' }).click();
  await dialog.getByRole('combobox', { name: 'Workspaces' }).selectOption('Only those that I tick');
  await dialog.getByRole('checkbox', { name: 'sales' }).check();
  await expectUsable(page);
  await dialog.getByRole('button', { name: 'Save role' }).click();
  await expect(operator).toContainText('only in sales');
  const { rerun } = await (await page.request.get(`${install.url}/api/v1/runs/${theirs}`)).json();

  await page.context().clearCookies();
  await install.signIn(page, 'operator');
  for (const path of ['/', '/pipelines', '/runs', '/data', '/sources']) {
    await open(page, install.url + path);
    await expect(page.getByRole('main')).toContainText('You see only sales.');
    await expect(page.getByRole('main')).toContainText(path === '/sources' ? 'Data Factory' : 'orders');
    await expect(page.locator('body')).not.toContainText(/finance|payroll/);
  }
  await expect(page.getByRole('link', { name: 'Delivery log' })).toBeHidden();

  await open(page, `${install.url}/runs/${theirs}`);
  await expect(page.getByText('Failpath has not seen it in your workspaces')).toBeVisible();
  const data = { advice: rerun.advice, safety: rerun.safety };
  const refused = await page.request.post(`${install.url}/api/v1/runs/${theirs}/rerun-request`, { data });
  expect(refused.status()).toBe(404);

  await open(page, `${install.url}/runs/${ours}`);
  await page.getByRole('button', { name: 'Rerun…' }).click();
  await dialog.getByRole('button', { name: 'Rerun from failed activity' }).click();
  await expect.poll(() => listReruns(sales).length).toBe(1);
  expect(listReruns(finance)).toEqual([]);
  await world.close();
});

test('an admin limits a sign-on group and a token in the forms', async ({ page, install }) => {
  const provider = new OAuth2Server();
  await provider.start(0, '127.0.0.1');
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
  const read = async (path) => (await page.request.get(`${install.url}/api/v1/${path}`)).text();
  await install.load([run('r1', 'Failed')]);
  await install.signIn(page, 'admin');

  await open(page, `${install.url}/settings/sign-on`);
  await page.getByRole('combobox', { name: 'Provider' }).selectOption('oidc');
  await page.getByLabel('Issuer').fill(provider.issuer.url);
  await page.getByLabel('Client ID').fill('failpath');
  await page.getByLabel('Client secret').fill('hush-4711');
  await page.getByRole('button', { name: 'Add a group' }).click();
  await page.getByLabel('Group or app role').fill('shops');
  await page.getByLabel('Workspaces, one on each line').fill('sales\nhr');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect
    .poll(() => read('sign-on'))
    .toContain('[{"value":"shops","role":"operator","workspaces":["sales","hr"]}]');
  await provider.stop();

  await open(page, `${install.url}/settings/tokens`);
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'New token' }).click();
  await dialog.getByLabel('Name').fill('Reports');
  await dialog.getByRole('combobox', { name: 'Workspaces' }).selectOption('Only those that I tick');
  await dialog.getByRole('checkbox', { name: 'sales' }).check();
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect.poll(() => read('tokens')).toContain('"workspaces":["sales"]');
});
