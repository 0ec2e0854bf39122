import { DAY } from '@/lib/base/days';
import { CERTIFICATE_FILES, makeCertificate } from '../test/certificate';
import { makeWideEstate } from '../test/credentials';
import { CLIENT_SECRET } from '../test/stand-ins/entra';
import { MAILBOX } from '../test/stand-ins/graph';
import { startServices } from '../test/stand-ins/services';
import { PHONE, expect, expectUsable, open, test } from './fixtures';

test.use({ env: { NODE_EXTRA_CA_CERTS: CERTIFICATE_FILES.cert, NO_PROXY: '127.0.0.1' } });

let world;
test.beforeAll(makeCertificate);
test.beforeEach(async () => {
  world = await startServices(makeWideEstate({ factories: 12, fabric: 40 }));
  world.pageSize = 5;
});
test.afterEach(() => world.close());

const NOW = Date.now();
const dateIn = (days) => new Date(NOW + days * DAY).toISOString().slice(0, 10);

test('one credential connects 12 factories and 40 workspaces, sends mail, and is renewed once', async ({
  page,
  install,
}) => {
  test.slow();
  const { settings } = world.credential();
  await install.signIn(page, 'admin');
  await open(page, `${install.url}/sources`);
  await page.getByRole('link', { name: 'Add source' }).click();
  await page.getByRole('link', { name: /Connect many with one credential/ }).click();
  await page.getByLabel('Sign in with').selectOption('client-secret');
  await page.getByText('Advanced').click();
  const typed = {
    Name: 'Company',
    'Tenant ID': settings.tenantId,
    'Client ID': settings.clientId,
    'Client secret': CLIENT_SECRET,
    'Expiry date of the secret': dateIn(12),
    'Entra address': settings.authority,
    'Resource Manager address': settings.managementAddress,
    'Fabric address': settings.fabricAddress,
    'Microsoft Graph address': settings.graphAddress,
  };
  for (const [label, value] of Object.entries(typed))
    await page.getByLabel(label, { exact: true }).fill(value);
  await expectUsable(page);

  world.intercept = ({ text, error }, answer) =>
    text.includes('$skipToken') ? error(403, 'AccessDenied') : answer();
  await page.getByRole('button', { name: 'Save and list what it can see' }).click();
  const factories = page.getByRole('region', { name: 'Factories and Synapse workspaces' });
  await expect(factories).toContainText('This list is not complete.');
  await expect(factories.getByRole('listitem')).toHaveCount(5);
  world.intercept = (_, answer) => answer();
  await page.getByRole('button', { name: 'List again' }).click();
  await factories.getByLabel('Select the 12 listed').check();
  await expect(factories).not.toContainText('not complete');
  await page.getByLabel('Select the 40 listed').check();
  await expectUsable(page);
  await page.getByRole('button', { name: 'Connect 52' }).click();
  const current = page.getByText('Current', { exact: true });
  await expect(current).toHaveCount(13, { timeout: 90_000 });

  await open(page, `${install.url}/settings/alerts`);
  const mail = page.getByRole('region', { name: 'Mail server' });
  await mail.getByLabel('Send through').selectOption('graph');
  await mail.getByLabel('From address').fill(MAILBOX);
  await mail.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Saved. Send a test')).toBeVisible();
  await page.request.post(`${install.url}/api/v1/alerts/channels`, {
    headers: { authorization: `Bearer ${await install.failpath('token', 'create', '--role', 'admin')}` },
    data: { name: 'Duty', kind: 'email', config: { to: ['duty@example.com'] } },
  });
  await expect
    .poll(() => world.mails.map(({ subject }) => subject), { timeout: 60_000 })
    .toEqual([expect.stringContaining('The client secret of credential "Company" expires in')]);

  world.entra.secret = 'the-next-secret-0815';
  await page.getByRole('link', { name: 'Enter a new client secret' }).click();
  await expect(page.getByText('Used by e-mail alerts and 13 sources')).toBeVisible();
  expect(await page.content()).not.toContain(CLIENT_SECRET);
  await page.getByLabel('Client secret', { exact: true }).fill(world.entra.secret);
  await page.getByLabel('Expiry date of the secret').fill(dateIn(365));
  await page.getByRole('button', { name: 'Test sign-in' }).click();
  await expect(page.getByRole('img', { name: 'Passed' })).toBeVisible();
  const renewedAt = new Date();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('region', { name: 'Company' })).toContainText(`on ${dateIn(365)}`);
  await expect(page.getByRole('link', { name: 'Enter a new client secret' })).toBeHidden();
  await expect
    .poll(() => install.db.client.source.count({ where: { lastGoodAt: { gt: renewedAt } } }), {
      timeout: 60_000,
    })
    .toBe(13);

  await page.getByRole('link', { name: 'List what it can see' }).click();
  await expect(page.getByText('Already connected as source')).toHaveCount(52);
  await page.setViewportSize(PHONE);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectUsable(page);

  await open(page, `${install.url}/sources/new?kind=adf`);
  await page.getByLabel('Sign in with').selectOption('shared');
  await page.locator('[name="settings.sharedCredential"]').selectOption('Company');
  await expect(page.getByLabel('Client secret', { exact: true })).toBeHidden();
});
