import { expect, expectUsable, open, test } from './fixtures';

test('an admin changes the settings, and a viewer only reads them', async ({ page, install }) => {
  await install.signIn(page, 'admin');
  await open(page, `${install.url}/settings`);
  await expectUsable(page);
  await page.getByLabel('Time zone').selectOption('Europe/Oslo');
  await page.getByLabel('Error words').fill('BROKEN\n\n HALTED ');
  await page.getByRole('button', { name: 'Save' }).first().click();
  await expect(page.getByText('Saved.')).toBeVisible();
  const saved = await (await page.request.get(`${install.url}/api/v1/settings`)).json();
  expect(saved).toMatchObject({
    timeZone: 'Europe/Oslo',
    errorWords: ['BROKEN', 'HALTED'],
    rates: { cuHour: 0.18 },
  });

  await install.signIn(page, 'viewer');
  await open(page, `${install.url}/settings`);
  await expect(page.getByLabel('Time zone')).toHaveValue('Europe/Oslo');
  await expect(page.getByLabel('Time zone')).toBeDisabled();
});
