import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { makeCertificate, serverCertificate } from '../test/certificate';
import { PHONE, expect, expectUsable, open, test } from './fixtures';
import { startInstall } from './install';
import { TENANT, startProvider } from './sign-on';

test('Entra lets in only the tenant, with the roles that an admin mapped', async ({
  page,
  browser,
  install,
}) => {
  const entra = await startProvider({ tenant: TENANT });
  await install.signIn(page, 'admin');
  await open(page, `${install.url}/settings/sign-on`);
  await page.getByLabel('Tenant ID').fill(TENANT);
  await page.getByLabel('Client ID').fill('failpath');
  await page.getByLabel('Client secret').fill('hush-4711');
  await page.getByLabel('Operators').fill('Failpath.Operator');
  await page.getByText('More settings').click();
  await page.getByLabel('Entra address').fill(entra.origin);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('button', { name: 'Turn off' })).toBeVisible();
  await expectUsable(page);
  expect(await (await page.reload()).text()).not.toContain('hush-4711');

  const phone = await (await browser.newContext({ viewport: PHONE })).newPage();
  const target = `${install.url}/settings/account?from=mail`;
  async function arrive(person) {
    await phone.context().clearCookies();
    await phone.goto(target);
    await entra.continueAs(phone, person);
  }
  const duty = {
    sub: 'duty',
    name: 'Duty',
    preferred_username: 'duty@example.com',
    roles: ['Failpath.Operator'],
  };

  await arrive({ ...duty, tid: TENANT.replace('1', '2') });
  await expect(phone.getByText('belongs to another organisation')).toBeVisible();
  await arrive({ ...duty, aud: 'another app' });
  await expect(phone.getByText('Signing in did not work')).toBeVisible();
  expect(new URL(phone.url()).searchParams.get('callbackUrl')).toBe(target);
  const stranger = { sub: 'stranger', name: 'Stranger', email: 'admin@example.com' };
  await arrive(stranger);
  await expect(phone.getByText('have no access to Failpath')).toBeVisible();
  await expectUsable(phone);

  const tokenRequest = once(entra.service, 'beforeResponse');
  await entra.continueAs(phone, duty);
  await expect(phone).toHaveURL(target);
  expect(await install.db.client.auditEntry.count({ where: { action: 'user.sign-in-refused' } })).toBe(3);
  await expect(phone.getByRole('region', { name: 'Your account' })).toContainText('Operator.');
  const [, { headers, body }] = await tokenRequest;
  expect(headers.authorization).toBe(`Basic ${btoa('failpath:hush-4711')}`);
  expect(body.code_verifier).toBeTruthy();

  await open(page, `${install.url}/settings/users`);
  await page.getByRole('row', { name: 'Stranger' }).getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('dialog').getByLabel('Role').selectOption('viewer');
  await page.getByRole('button', { name: 'Save role' }).click();
  await expect(page.getByRole('row', { name: 'Stranger' })).toContainText('Viewer');
  await arrive(stranger);
  await expect(phone.getByRole('region', { name: 'Your account' })).toContainText('Viewer.');

  expect(install.output.stderr).toContain('aud mismatch');
  expect(install.output.stderr).not.toMatch(/hush-4711|eyJ/);
  await phone.context().close();
  entra.stop();
});

test.describe('behind a reverse proxy', () => {
  test.use({ ignoreHTTPSErrors: true });

  test('both ways of signing in work at the public address', async ({ page, context }) => {
    await makeCertificate();
    // It passes on neither the host nor the scheme, so only the setting can supply them.
    const proxy = createServer(serverCertificate(), (incoming, outgoing) => {
      const headers = {
        ...incoming.headers,
        host: `127.0.0.1:${port}`,
        'x-forwarded-for': '192.0.2.1, 203.0.113.9',
      };
      const onward = request(
        { host: '127.0.0.1', port, method: incoming.method, path: incoming.url, headers },
        (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(onward).on('error', () => outgoing.destroy());
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const site = `https://localhost:${proxy.address().port}`;
    const [install, provider] = await Promise.all([
      startInstall('serve', { FAILPATH_PUBLIC_URL: site, FAILPATH_TRUSTED_PROXIES: '127.0.0.1' }),
      startProvider(),
    ]);
    const { port } = new URL(install.localUrl);

    try {
      expect(install.setupUrl).toContain(`${site}/setup`);
      await open(page, install.setupUrl);
      await page.getByLabel('Name').fill('Lead');
      await page.getByLabel('E-mail').fill('lead@example.com');
      await page.getByLabel('Password').fill('a long test password');
      await page.getByRole('button', { name: 'Create account' }).click();
      await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
      const session = (await context.cookies()).find(({ name }) => name.includes('session-token'));
      expect(session).toMatchObject({ secure: true, httpOnly: true, sameSite: 'Lax' });
      await open(page, `${site}/settings/audit`);
      await expect(page.getByText('password, from 203.0.113.9')).toBeVisible();

      await open(page, `${site}/settings/sign-on`);
      await expect(page.getByText(`${site}/api/auth/callback/sso`)).toBeVisible();
      await page.getByRole('combobox', { name: 'Provider' }).selectOption('oidc');
      await page.getByLabel('Issuer').fill(provider.issuer);
      await page.getByLabel('Client ID').fill('failpath');
      await page.getByLabel('Client secret').fill('hush-4711');
      await page.getByLabel('Viewers').fill('analysts');
      await page.getByRole('button', { name: 'Save' }).click();
      await expect(page.getByRole('button', { name: 'Turn off' })).toBeVisible();
      await page.getByRole('button', { name: 'Sign out' }).click();
      await page.waitForURL(`${site}/sign-in`);

      await page.goto(`${site}/settings/account?from=mail`);
      provider.userInfo = { name: 'Analyst', groups: ['analysts'] };
      await provider.continueAs(page, { sub: 'analyst' });
      await expect(page).toHaveURL(`${site}/settings/account?from=mail`);
      await expect(page.getByRole('region', { name: 'Your account' })).toContainText('Viewer.');
    } finally {
      await page.goto('about:blank');
      proxy.close().closeAllConnections();
      provider.stop();
      await install.stop();
    }
  });
});
