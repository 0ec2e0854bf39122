import { join } from 'node:path';
import { startFailpath } from '../test/command';
import { ROUTING_KEY } from '../test/stand-ins/pagerduty';
import { expect, expectUsable, open, test } from './fixtures';

test('an admin adds a pager and an escalation, then moves them into the config file', async ({
  page,
  install,
}) => {
  await install.signIn(page, 'admin');
  await open(page, `${install.url}/settings/alerts`);
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Add a channel' }).click();
  await dialog.getByLabel('Name').fill('On call');
  await dialog.getByLabel('Kind').selectOption('pagerduty');
  await dialog.getByLabel('Integration key').fill(ROUTING_KEY);
  await dialog.getByLabel('Service region').selectOption('EU');
  for (const box of await dialog.getByRole('group', { name: 'Page for' }).getByRole('checkbox').all())
    await box.uncheck();
  await expectUsable(page);
  await dialog.getByRole('button', { name: 'Save' }).click();
  const pager = page.getByRole('listitem', { name: 'On call' });
  await expect(pager).toContainText(/Gets no alerts.*events.eu.pagerduty.com/);

  await page.getByRole('button', { name: 'Add a channel' }).click();
  await dialog.getByLabel('Name').fill('Duty');
  await dialog.getByLabel('Addresses').fill('duty@example.com');
  await dialog.getByLabel('If nobody acknowledges').selectOption('On call');
  await dialog.getByLabel('Minutes to wait').fill('20');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('listitem', { name: 'Duty' })).toContainText(
    'Escalates to On call after 20 minutes.',
  );
  await expect(pager).toContainText('Escalations from Duty');

  const exported = await install.failpath('config', 'export');
  expect(exported).not.toContain(ROUTING_KEY);
  const file = JSON.parse(exported);
  const env = { FAILPATH_SOURCES: join(install.dataDir, 'failpath.json') };
  const run = (command, more) => {
    install.write(file, 'failpath.json');
    return startFailpath(install, ['config', command], { ...env, ...more }).ended;
  };
  expect((await run('check')).stdout).toMatch(/No setting would be changed.\n$/);
  await run('apply');
  file.channels[0].config.address = 'https://events.pagerduty.com/v2/enqueue';
  file.alerts = { allowedNetworks: ['127.0.0.1'] };
  file.owners = [{ team: 'Data' }];
  expect(await run('apply')).toMatchObject({ code: 2, stderr: expect.stringContaining('another host') });
  expect((await run('apply', { CHANNEL_ON_CALL_ROUTING_KEY: ROUTING_KEY })).stdout).toMatch(
    /3 changes made.\n$/,
  );

  await open(page, `${install.url}/settings/alerts`);
  await expect(pager).toContainText('Set in the config file');
  await expect(pager.getByRole('button', { name: 'Edit' })).toBeHidden();
  await expect(page.getByLabel('Allowed addresses and networks')).toBeDisabled();
  await expect(pager).toContainText('events.pagerduty.com');
  await expectUsable(page);
  await open(page, `${install.url}/settings/owners`);
  await expect(page.getByRole('row', { name: /Every pipeline/ })).toContainText('Set in the config file');
});
