import { expect, onTestFinished, test, vi } from 'vitest';
import { COMMAND_LINE as admin } from '@/lib/auth/rights';
import { validate } from '@/lib/base/validate';
import { decideIncident } from '@/test/decide';
import { addChannel, arrive, night, withMail } from '@/test/alerting';
import { serverCertificate } from '@/test/certificate';
import { onBothDatabases } from '@/test/databases';
import { incidentsOf, operator } from '@/test/estate';
import { startMailServer } from '@/test/mail-server';
import { listen } from '@/test/stand-ins/server';
import { at } from '@/test/wire';
import { rehearseJob } from '@/lib/store/queues/run-job';
import { checkAlerts } from './check-alerts';
import { DeliveryAction, DeliveryFilter, changeDelivery, listDeliveries } from './delivery-log';
import { sendHeartbeat, getLastHeartbeat } from './heartbeat';
import { AlertSettingsChange, changeAlertSettings } from './messages/settings';
import { testChannel } from './test-channel';

const error = 'The table is missing';

onBothDatabases('delivery', (db) => {
  const { mail, pass, subjects } = withMail(db);
  const log = async () => (await listDeliveries(db, validate(DeliveryFilter, {}))).rows;
  const change = (settings) => changeAlertSettings(db, admin, validate(AlertSettingsChange, settings));
  const restart = async (options) => {
    await mail.close();
    Object.assign(mail, await startMailServer({ port: mail.settings.port, ...options }));
  };
  const refusing = {
    onMail: () => Promise.reject(Object.assign(new Error('Try later'), { responseCode: 451 })),
  };

  test('looking for alerts writes nothing until there is something to tell', async () => {
    await addChannel(db, { route: { types: ['failed', 'recovery'] } });
    await arrive(db, night('r1', 0, { error }));
    await pass(60);
    await db.write((tx) => tx.client.job.deleteMany());
    const write = vi.fn(db.write);
    const look = () => rehearseJob({ ...db, write }, 'alerts', { run: (own) => checkAlerts(own, at(180)) });
    await look();
    expect(write).not.toHaveBeenCalled();

    await arrive(db, night('r2', 120, { runGroupId: 'r1' }));
    await db.write((tx) => tx.client.job.deleteMany());
    await look();
    expect(await db.client.job.findMany()).toMatchObject([{ kind: 'alerts' }]);
    expect(await log()).toHaveLength(1);
  });

  test('the outbox waits for failures to gather', async () => {
    await change({ gatherSeconds: 20 });
    await addChannel(db, { route: { types: ['failed'] } });
    await arrive(db, night('r1', 0, { error }));
    const { at: stored } = await db.client.alertOutbox.findFirstOrThrow();
    const next = await checkAlerts(db, stored);
    expect([next - stored, await log()]).toEqual([20_000, []]);
    await checkAlerts(db, next);
    expect((await log()).map(({ subject }) => subject)).toContain(
      'Load: The table is missing · nightly (failed)',
    );
  });

  test('a mail server that is down loses none, and a recovery never overtakes its alert', async () => {
    await addChannel(db);
    await mail.close();
    await arrive(db, night('r1', 0, { error }));
    await pass(40);
    await pass(41);
    expect(await log()).toMatchObject([
      { state: 'waiting', attempts: 2, dueAt: at(41.5), error: expect.stringContaining('ECONNREFUSED') },
    ]);
    Object.assign(mail, await startMailServer({ port: mail.settings.port }));
    await arrive(db, night('r2', 35, { runGroupId: 'r1' }));
    expect(await pass(41.25)).toEqual([]);
    expect([...(await subjects(42)), ...(await subjects(43))]).toEqual([
      'Load: The table is missing · nightly (failed)',
      'Recovered: Load: The table is missing · nightly',
    ]);
    expect(await log()).toMatchObject([{ state: 'sent' }, { state: 'sent', attempts: 3, error: null }]);
  });

  test('a message that waits can be sent now, dropped, or silenced by a decision', async () => {
    await addChannel(db);
    await restart(refusing);
    await arrive(
      db,
      ['a', 'b', 'c'].flatMap((name) => night(name, 0, { error: `No ${name} here`, pipelineName: name })),
    );
    await pass(40);
    await restart();
    const idOf = async (name) => (await log()).find(({ subject }) => subject.includes(`No ${name} `)).id;
    await changeDelivery(db, admin, await idOf('a'), validate(DeliveryAction, { action: 'send' }), at(40));
    await changeDelivery(db, admin, await idOf('b'), validate(DeliveryAction, { action: 'drop' }), at(40));
    expect(await subjects(40)).toEqual(['Load: No a here · a (failed)']);
    const { id } = (await incidentsOf(db)).find(({ pipeline }) => pipeline === 'c');
    await decideIncident(db, operator, id, { state: 'snoozed', days: 1 }, at(41));
    expect(await pass(50)).toEqual([]);
    expect((await log()).map(({ state }) => state).sort()).toEqual(['dropped', 'dropped', 'sent']);
    await expect(async () =>
      changeDelivery(db, admin, await idOf('a'), validate(DeliveryAction, { action: 'send' }), at(50)),
    ).rejects.toThrow('no longer waiting');
  });

  test('an address that the server refuses is named in the log', async () => {
    await restart({
      onRcptTo: ({ address }, _, done) => done(address.startsWith('typo') ? new Error('No such user') : null),
    });
    const { id } = await addChannel(db, { to: ['duty@example.com', 'typo@example.com'] });
    expect(await testChannel(db, admin, id, at(0))).toEqual({
      sent: true,
      error: 'Not delivered to typo@example.com. The mail server refused this address: 550 No such user',
    });
  });

  test('the password goes only over TLS and only to its server, and is not stored as text', async () => {
    const { id } = await addChannel(db);
    const mailServer = { ...mail.settings, security: 'starttls', user: 'sender' };
    await change({ mailServer, mailPassword: 'correct horse' });
    expect(await testChannel(db, admin, id, at(0))).toMatchObject({
      sent: false,
      error: expect.stringContaining('STARTTLS'),
    });
    await restart({
      ...serverCertificate(),
      disabledCommands: [],
      onAuth: ({ username, password }, _, done) => done(null, { user: `${username}:${password}` }),
    });
    await testChannel(db, admin, id, at(0));
    expect(mail.mails).toMatchObject([{ secure: true, user: 'sender:correct horse' }]);
    await expect(change({ mailServer: { ...mailServer, security: 'none' } })).rejects.toThrow(
      'password again',
    );
    const stored = [await db.client.setting.findMany(), await db.client.auditEntry.findMany(), await log()];
    expect(JSON.stringify(stored)).not.toContain('horse');
  });

  test('the heartbeat is called, and is withheld while alerts cannot get out', async () => {
    const monitor = await listen(() => ({}));
    onTestFinished(monitor.close);
    await change({ heartbeatUrl: `${monitor.address}/ping`, allowedNetworks: ['127.0.0.1'] });
    expect(await sendHeartbeat(db, at(0))).toEqual(at(5));
    await addChannel(db);
    await restart(refusing);
    await arrive(db, night('r1', 0, { error }));
    await pass(40);
    await sendHeartbeat(db, at(71));
    expect(monitor.requests).toHaveLength(1);
    expect((await getLastHeartbeat(db)).error).toContain('Withheld');
  });
});
