import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { COMMAND_LINE as admin } from '@/lib/auth/rights';
import { DAY } from '@/lib/base/days';
import { applyConfigFile } from '@/lib/features/config-file/apply';
import { addCredential, changeCredential } from '@/lib/intake/credentials/save';
import { addChannel, arrive, night, withMail } from '@/test/alerting';
import { onSqlite } from '@/test/databases';
import { MAILBOX } from '@/test/stand-ins/graph';
import { startServices } from '@/test/stand-ins/services';
import { at } from '@/test/wire';
import { changeAlertSettings, readAlertSettings } from './messages/settings';

onSqlite('mail with a shared credential', (db, location) => {
  const { mail, pass } = withMail(db);
  let world, id;
  beforeEach(async () => {
    world = await startServices([]);
    id = await addCredential(db, admin, world.credential(), at(0));
    vi.useFakeTimers({ toFake: ['Date'], now: at(0) });
  });
  afterEach(() => {
    vi.useRealTimers();
    return world.close();
  });

  const useGraph = (from = MAILBOX) =>
    changeAlertSettings(db, admin, { graphMail: { credential: 'Company', from } });
  const change = (settings) => changeCredential(db, admin, id, world.credential(settings), new Date());
  const fail = () => arrive(db, night('r1', 0, { error: 'Größe: 数据 <b>too large</b>' }));
  const listErrors = async () => (await db.client.alertDelivery.findMany()).map(({ error }) => error);
  async function passGraph(minutes) {
    vi.setSystemTime(at(minutes));
    expect(await pass(minutes)).toEqual([]);
    return world.mails.splice(0);
  }

  test('Graph gets the message that a mail server gets, and messages share a token', async () => {
    await addChannel(db, { to: ['a@example.com', 'b@example.com'] });
    await fail();
    const bySmtp = await pass(60);
    await db.write((tx) => tx.client.alertDelivery.updateMany({ data: { state: 'waiting' } }));
    await useGraph();
    const byGraph = await passGraph(61);
    const getContent = ({ headers, text, html }) => ({
      headers: headers.filter(({ key }) => !['date', 'content-type'].includes(key)),
      text,
      html,
    });
    expect(byGraph).toHaveLength(2);
    expect(byGraph[0].text).toContain('Größe: 数据');
    expect(byGraph.map(getContent)).toEqual(bySmtp.map(getContent));
    expect(world.entra.requests.filter(({ url }) => url.pathname.endsWith('/token'))).toHaveLength(1);

    expect(await readAlertSettings(db)).toMatchObject({ mailServer: null });
    expect(await changeAlertSettings(db, admin, { mailServer: mail.settings })).toMatchObject({
      graphMail: null,
    });
  });

  test.each([
    [429, { 'retry-after': '300' }, 5],
    [503, { 'retry-after': '120' }, 2],
    [429, {}, 1],
  ])('after a %i with %j, no channel asks again for %i minutes', async (status, headers, minutes) => {
    await useGraph();
    await addChannel(db, { to: ['a@example.com', 'b@example.com'] });
    await addChannel(db, { name: 'Other' });
    await fail();
    world.intercept = ({ error }) => ({ ...error(status, 'ApplicationThrottled'), headers });
    await passGraph(60);
    world.intercept = (_, answer) => answer();
    // Saving the settings would otherwise retry at once.
    await useGraph();
    expect(await passGraph(60 + minutes - 0.1)).toEqual([]);
    expect(world.requests()).toHaveLength(1);
    expect(await listErrors()).toContainEqual(expect.stringContaining('Graph is throttling'));
    expect(await passGraph(61 + minutes)).toHaveLength(3);
  });

  test('each refusal says what to mend, and the message waits until it is mended', async () => {
    await addChannel(db);
    await fail();
    let minutes = 0;
    async function expectWaiting(pattern) {
      expect(await passGraph((minutes += 60))).toEqual([]);
      expect(await listErrors()).toEqual([expect.stringMatching(pattern)]);
    }
    await useGraph('chief@example.com');
    await expectWaiting(
      /may not send as chief@example.com.*"Application Mail.Send".*permission Mail.Send.*403/,
    );
    await useGraph('nobody@example.com');
    await expectWaiting(/has no mailbox nobody@example.com/);
    await useGraph();
    world.intercept = () => ({ body: '<html>Sign in to the proxy</html>' });
    await expectWaiting(/not Graph's 202/);
    world.intercept = () => ({ status: 307, headers: { location: world.elsewhere } });
    await expectWaiting(/answered 307/);
    world.intercept = (_, answer) => answer();
    world.entra.secret = 'the-next-secret-0815';
    await expectWaiting(/The client secret is wrong/);

    await change({ clientSecret: world.entra.secret });
    expect(await passGraph(minutes)).toHaveLength(1);
    expect(world.sentElsewhere).toEqual([]);
  });

  test('a config file can set the credential and the mailbox, renew the one and rename it', async () => {
    const path = join(location.dataDir, 'failpath.json');
    function apply(name, secret) {
      vi.stubEnv('MAIL_SECRET', secret);
      const credentials = [{ ...world.credential({ clientSecret: { env: 'MAIL_SECRET' } }), name }];
      const alerts = { graphMail: { credential: name, from: MAILBOX }, gatherSeconds: 0 };
      writeFileSync(path, JSON.stringify({ credentials, alerts }));
      return applyConfigFile(db, path, new Date());
    }
    await db.write((tx) => tx.client.setting.deleteMany({ where: { key: 'alerts' } }));
    await apply('Mail', 'an-old-secret');
    await addChannel(db);
    await fail();
    expect(await passGraph(60)).toEqual([]);
    expect((await apply('Mail', world.entra.secret)).changes).toMatchObject([
      { details: ['settings.clientSecret: a new secret'] },
    ]);
    expect(await passGraph(60)).toHaveLength(1);
    const { changes } = await apply('Post', world.entra.secret);
    expect(changes.map(({ action }) => action)).toEqual(['add', 'change', 'remove']);
  });

  test('a secret’s end is told 30 days before, again 7 days before, and its renewal once', async () => {
    const dateIn = (days) => new Date(+at(0) + days * DAY).toISOString().slice(0, 10);
    const listOn = async (day) => (await pass(day * 1440)).map(({ subject }) => subject);
    await addChannel(db);
    await change({ secretExpiresOn: dateIn(31) });
    const start = 'The client secret of credential "Company" expires in';
    expect(await listOn(0)).toEqual([]);
    expect(await listOn(1)).toEqual([`${start} 30 days, on ${dateIn(31)}`]);
    expect(await listOn(23)).toEqual([]);
    expect(await listOn(24)).toEqual([`${start} 7 days, on ${dateIn(31)}`]);
    expect(await listOn(25)).toEqual([]);
    await change({ secretExpiresOn: dateIn(200) });
    expect(await listOn(26)).toEqual([`Renewed: ${start} 174 days, on ${dateIn(200)}`]);
    expect(await listOn(27)).toEqual([]);

    // A date that is taken away is no renewal.
    expect(await listOn(180)).toHaveLength(1);
    await change({});
    expect(await listOn(181)).toEqual([]);
  });
});
