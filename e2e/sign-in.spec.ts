import { expect, expectUsable, open, test } from './fixtures';
import { PASSWORD } from './install';

async function signIn(page, email, password = PASSWORD) {
  await page.locator('html[data-ready]').waitFor({ state: 'attached' });
  await page.getByLabel('E-mail').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
}

test('an admin manages people and tokens, and each change applies at once', async ({
  page,
  browser,
  install,
}) => {
  page.on('dialog', (dialog) => dialog.accept());
  const dialog = page.getByRole('dialog');
  await install.signIn(page, 'admin');
  await open(page, `${install.url}/settings/users`);
  await page.getByRole('button', { name: 'Add user' }).click();
  await dialog.getByLabel('Name').fill('<b>Duty</b>');
  await dialog.getByLabel('E-mail').fill('duty@example.com');
  await dialog.getByLabel('First password').fill(PASSWORD);
  await dialog.getByLabel('Role').selectOption('admin');
  await dialog.getByRole('button', { name: 'Add' }).click();
  const duty = page.getByRole('row', { name: '<b>Duty</b>' });
  await expect(duty).toContainText('Admin');
  await expectUsable(page);

  const theirs = await browser.newPage();
  const theirStatus = async () => (await theirs.request.get(`${install.url}/api/v1/users`)).status();
  await theirs.goto(`${install.url}/settings/account?from=mail`);
  await signIn(theirs, 'duty@example.com');
  await theirs.waitForURL(`${install.url}/settings/account?from=mail`);
  await theirs.locator('html[data-ready]').waitFor({ state: 'attached' });
  await theirs.getByLabel('Current password').fill(PASSWORD);
  await theirs.getByLabel('New password').fill('a password of my own');
  await theirs.getByRole('button', { name: 'Change password' }).click();
  await expect(theirs.getByText('Your password is changed.')).toBeVisible();
  expect(await theirStatus()).toBe(200);

  await duty.getByRole('button', { name: 'Edit' }).click();
  await dialog.getByLabel('Role').selectOption('viewer');
  await dialog.getByRole('button', { name: 'Save role' }).click();
  await expect(duty).toContainText('Viewer');
  expect(await theirStatus()).toBe(403);
  await duty.getByRole('button', { name: 'Remove' }).click();
  await expect(duty).toBeHidden();
  expect(await theirStatus()).toBe(401);
  await theirs.close();

  await open(page, `${install.url}/settings/tokens`);
  await page.getByRole('button', { name: 'New token' }).click();
  await dialog.getByLabel('Name').fill('Reports');
  await dialog.getByRole('button', { name: 'Create' }).click();
  const token = await dialog.getByText(/^fp_/).innerText();
  await dialog.getByRole('button', { name: 'Close' }).click();
  const tokenStatus = async () =>
    (await fetch(`${install.url}/api/v1/settings`, { headers: { authorization: `Bearer ${token}` } })).status;
  expect(await tokenStatus()).toBe(200);
  await expectUsable(page);
  await page.getByRole('row', { name: 'Reports' }).getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText('There are no tokens')).toBeVisible();
  expect(await tokenStatus()).toBe(401);

  await open(page, `${install.url}/settings/audit?target=duty@example.com`);
  await expect(page.getByRole('row')).toContainText([
    'When',
    'user.remove',
    'user.role',
    'user.password',
    'user.sign-in',
    'user.add',
  ]);
  await expectUsable(page);
  const csv = await (await page.request.get(`${install.url}/api/v1/audit?format=csv`)).text();
  expect(csv).toContain('token.revoke');
  expect(csv).not.toContain(token);
});

test('sign-in limits guesses, stays on this site, and ends for good at sign-out', async ({
  page,
  browser,
  context,
  install,
}) => {
  const { email } = await install.account('admin');
  await open(page, `${install.url}/sign-in?callbackUrl=${encodeURIComponent('//localhost:1/settings')}`);
  await signIn(page, email, 'not the password');
  await expect(page.getByText('do not match an account')).toBeVisible();
  await install.db.write((tx) => tx.client.rateCount.updateMany({ data: { count: 20 } }));
  await signIn(page, email);
  await expect(page.getByText(/Too many wrong passwords. Try again in \d+ seconds/)).toBeVisible();

  const { password } = JSON.parse(await install.failpath('user', 'reset-password', email, '--json'));
  await signIn(page, email, password);
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
  expect(new URL(page.url()).origin).toBe(install.url);

  const cookie = (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  const copiedStatus = async () =>
    (await fetch(`${install.url}/api/v1/settings`, { headers: { cookie } })).status;
  expect(await copiedStatus()).toBe(200);
  await open(page, `${install.url}/settings/account`);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.waitForURL(/\/sign-in/);
  expect(await copiedStatus()).toBe(401);

  // A stranger at the same address, who claims another, delays only themselves.
  const stranger = await browser.newPage({ extraHTTPHeaders: { 'x-forwarded-for': '192.0.2.1' } });
  await stranger.goto(`${install.url}/sign-in`);
  await signIn(stranger, email, 'not the password');
  await expect(stranger.getByText('do not match an account')).toBeVisible();
  await stranger.close();
  const refusal = await install.db.client.auditEntry.findFirst({ orderBy: { id: 'desc' } });
  expect(refusal).toMatchObject({ target: email, detail: 'wrong password, from 127.0.0.1' });
  await install.db.write((tx) =>
    tx.client.rateCount.updateMany({ where: { count: { gt: 0 } }, data: { count: 20 } }),
  );

  const { csrfToken } = await (await page.request.get(`${install.url}/api/auth/csrf`)).json();
  const form = { csrfToken, email, password, callbackUrl: 'http://localhost:1/' };
  const answer = await page.request.post(`${install.url}/api/auth/callback/credentials`, {
    form,
    maxRedirects: 0,
  });
  expect(answer.headers().location).toBe(`${install.url}/`);
});

test('the content security policy stops a script that is written into a page', async ({
  browser,
  install,
}) => {
  const page = await browser.newPage();
  const policy = (await page.goto(`${install.url}/sign-in`)).headers()['content-security-policy'];
  expect(policy).toContain("frame-ancestors 'none'");
  expect(policy).not.toMatch(/script-src[^;]*unsafe/);
  const blocked = await page.evaluate(
    () =>
      new Promise((resolve) => {
        window.ran = () => resolve('it ran');
        document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) =>
          resolve(effectiveDirective),
        );
        document.body.insertAdjacentHTML('beforeend', '<img src="data:," onerror="ran()">');
      }),
  );
  expect(blocked).toBe('script-src-attr');
  expect((await page.reload()).headers()['content-security-policy']).not.toBe(policy);
  await page.close();
});
