import { range } from 'es-toolkit';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { COMMAND_LINE as admin } from '@/lib/auth/rights';
import { validate } from '@/lib/base/validate';
import { Decide, decideIncidents } from '@/lib/features/incidents/decide';
import { undoDecisions } from '@/lib/features/incidents/undo';
import { WindowInput, declareWindow } from '@/lib/features/schedules/declare-maintenance';
import { addCredential, changeCredential } from '@/lib/intake/credentials/save';
import { LONGEST_PAUSE } from '@/lib/rules/outages/chains';
import { OwnerRuleInput, saveOwnerRule } from '@/lib/view/owner-rules';
import { addChannel, arrive, night, withMail } from '@/test/alerting';
import { onSqlite } from '@/test/databases';
import { operator } from '@/test/estate';
import { ROUTING_KEY, startPagerDuty } from '@/test/stand-ins/pagerduty';
import { OFFLINE } from '@/test/warehouse';
import { NEXT_DAY, at } from '@/test/wire';
import { ChannelInput, deleteChannel, listChannels, saveChannel } from './channel-store';
import { checkAlerts } from './check-alerts';
import { DeliveryFilter, listDeliveries } from './delivery-log';
import { changeAlertSettings } from './messages/settings';
import { testChannel } from './test-channel';

onSqlite('paging', (db) => {
  const mail = withMail(db);
  let duty;
  beforeEach(async () => {
    duty = await startPagerDuty();
    await changeAlertSettings(db, admin, { allowedNetworks: ['127.0.0.1'] });
  });
  afterEach(() => duty.close());

  const addPager = (route = { types: ['failed'] }, config = {}) =>
    addChannel(db, { name: 'Pager', kind: 'pagerduty', config: { ...duty.config, ...config }, route });
  const edit = (channel, change) => {
    const { name, kind, config, route } = { ...channel, ...change };
    const input = validate(ChannelInput, { name, kind, config, route, paused: change.paused });
    return saveChannel(db, admin, channel.id, input, at(0));
  };
  /** Two rounds, since an event waits for the one before it. Gives the subjects of the mail sent. */
  async function pass(minutes) {
    duty.minute = minutes;
    return [...(await mail.subjects(minutes)), ...(await mail.subjects(minutes))];
  }
  async function statesAt(minutes) {
    await pass(minutes);
    return duty.listStates();
  }
  const fail = (names, start = 0, error = OFFLINE) =>
    arrive(
      db,
      names.flatMap((name) => night(`${name}-${start}`, start, { error, pipelineName: name })),
    );
  const rerun = (names, start, of = 0) =>
    arrive(
      db,
      names.flatMap((name) =>
        night(`${name}-${start}`, start, { pipelineName: name, runGroupId: `${name}-${of}` }),
      ),
    );
  async function decide(state, minutes, take) {
    const incidents = await db.client.incident.findMany({
      select: { id: true },
      orderBy: { id: 'asc' },
      take,
    });
    return decideIncidents(
      db,
      operator,
      Decide.parse({ incidents, state, days: 1, reason: 'Known' }),
      at(minutes),
    );
  }
  const listLog = async () => (await listDeliveries(db, DeliveryFilter.parse({}))).rows;

  describe('PagerDuty', () => {
    test('an incident is triggered, acknowledged and resolved under one key, and pages again when it comes back', async () => {
      await addPager();
      await fail(['a']);
      expect(await statesAt(40)).toEqual(['incident triggered']);
      expect(duty.events[0]).toMatchObject({
        links: [{ href: 'https://failpath.example.com/runs/a-0' }],
        payload: { component: 'a', group: 'sales', severity: 'warning', custom_details: { 'Run id': 'a-0' } },
      });
      await decide('acknowledged', 41);
      expect(await statesAt(42)).toEqual(['incident acknowledged']);
      await rerun(['a'], 50);
      expect(await statesAt(90)).toEqual(['incident resolved']);
      await fail(['a'], 100);
      expect(await statesAt(140)).toEqual(['incident resolved', 'incident triggered']);
      expect(duty.events.map(({ event_action }) => event_action)).toEqual([
        'trigger',
        'acknowledge',
        'resolve',
        'trigger',
      ]);
      expect(new Set(duty.events.map(({ dedup_key }) => dedup_key)).size).toBe(1);
    });

    test('a snooze only acknowledges, and taking back a resolution or an acceptance pages again', async () => {
      await addPager();
      await fail(['a']);
      await pass(40);
      await decide('snoozed', 41);
      expect(await statesAt(42)).toEqual(['incident acknowledged']);
      await decide('resolved', 43);
      expect(await statesAt(44)).toEqual(['incident resolved']);
      await decide('open', 45);
      expect(await statesAt(46)).toEqual(['incident resolved', 'incident triggered']);
      const accepted = await decide('accepted', 47);
      expect((await statesAt(48))[1]).toBe('incident resolved');
      await undoDecisions(db, operator, accepted);
      expect((await statesAt(49))[2]).toBe('incident triggered');
    });

    test('an incident that joins an outage keeps its page until it is over itself', async () => {
      await addPager();
      await fail(['a']);
      await pass(40);
      await fail(['b', 'c', 'd']);
      expect(await statesAt(41)).toEqual(['incident triggered', 'outage triggered']);
      await rerun(['a', 'b', 'c'], 50);
      expect(await statesAt(90)).toEqual(['incident resolved', 'outage triggered']);
      await decide('acknowledged', 91);
      expect(await statesAt(92)).toEqual(['incident resolved', 'outage acknowledged']);
      await rerun(['d'], 100);
      expect(await statesAt(140)).toEqual(['incident resolved', 'outage resolved']);
    });

    test('the page of an outage that is dissolved stays open until its failures are over', async () => {
      await addPager();
      await fail(['a', 'b', 'c']);
      await pass(40);
      await db.write(async ({ client }) => {
        await client.outage.updateMany({ data: { dissolved: true, thing: 'another' } });
      });
      expect(await statesAt(41)).toEqual(['outage triggered']);
      await decide('resolved', 42);
      expect(await statesAt(43)).toEqual(['outage resolved']);
    });

    test('the pages of two outages that become one stay open until all of it is over', async () => {
      await addPager();
      const later = LONGEST_PAUSE / 60_000 + 20;
      await fail(['a', 'b', 'c']);
      await pass(40);
      await fail(['d', 'e', 'f'], later);
      expect(await statesAt(later + 40)).toEqual(['outage triggered', 'outage triggered']);
      await fail(['g'], later / 2);
      expect(await db.client.outage.count({ where: { mergedIntoId: { not: null } } })).toBe(1);
      await rerun(['a', 'b', 'c'], later + 50);
      await rerun(['d', 'e', 'f'], later + 50, later);
      expect(await statesAt(later + 90)).toEqual(['outage triggered', 'outage triggered']);
      await rerun(['g'], later + 100, later / 2);
      expect(await statesAt(later + 140)).toEqual(['outage resolved', 'outage resolved']);
    });

    test('the page of a merged incident follows the one that it became', async () => {
      await addPager();
      await fail(['a']);
      await pass(40);
      await db.write(async ({ client }) => {
        const { id, ...old } = await client.incident.findFirst();
        await client.incident.update({
          where: { id },
          data: { key: null, occurrences: 0, mergedIntoId: 99 },
        });
        await client.incident.create({ data: { ...old, id: 99 } });
        await client.occurrence.updateMany({ data: { incidentId: 99 } });
      });
      expect(await statesAt(41)).toEqual(['incident triggered']);
      await rerun(['a'], 50);
      expect(await statesAt(90)).toEqual(['incident resolved']);
    });

    test('a resolve that is still being retried when the problem comes back is never sent', async () => {
      await addPager();
      await fail(['a']);
      await pass(40);
      await rerun(['a'], 50);
      duty.trouble = () => ({ status: 503 });
      await pass(90);
      await fail(['a'], 91);
      duty.trouble = () => null;
      expect(await statesAt(130)).toEqual(['incident triggered']);
      expect(duty.events.map(({ event_action }) => event_action)).toEqual(['trigger', 'trigger']);
    });

    test('unless the page was acknowledged, since only a new one rings', async () => {
      await addPager();
      await fail(['a']);
      await pass(40);
      await decide('acknowledged', 41);
      await pass(42);
      await rerun(['a'], 50);
      duty.trouble = () => ({ status: 503 });
      await pass(90);
      await fail(['a'], 91);
      await pass(125);
      duty.trouble = () => null;
      expect(await statesAt(160)).toEqual(['incident resolved', 'incident triggered']);
      await decide('resolved', 161);
      expect(await statesAt(162)).toEqual(['incident resolved', 'incident resolved']);
    });

    test('a trigger whose answer was lost is resolved, and is not sent again after that', async () => {
      await addPager();
      await fail(['a']);
      duty.trouble = () => ({ taken: true, cut: 'before' });
      expect(await statesAt(40)).toEqual(['incident triggered']);
      duty.trouble = () => null;
      await decide('accepted', 41);
      await pass(42);
      expect(await statesAt(200)).toEqual(['incident resolved']);
    });

    test('when throttled it waits out the minute, and loses no page', async () => {
      await addPager();
      duty.limit = 2;
      for (const i of range(5)) await fail([`p${i}`], 0, `Invalid object name 'dbo.t${'abcde'[i]}'.`);
      await pass(40);
      await pass(40.5);
      expect(duty.requests.map(({ status }) => status)).toEqual([202, 202, 429]);
      expect((await listLog())[0].waitsBecause).toBe('The receiver asked Failpath to slow down.');
      await pass(41);
      expect(await statesAt(42)).toEqual(range(5).map(() => 'incident triggered'));
    });

    test('a refused key is named, is not hammered, and the page goes once it is corrected', async () => {
      const pager = await addPager(undefined, { routingKey: 'x'.repeat(32) });
      await fail(['a']);
      await pass(40);
      await pass(60);
      expect(duty.requests).toHaveLength(1);
      expect((await listLog())[0].error).toMatch(/400 Bad Request. Check the integration key/);
      await edit(pager, { config: duty.config });
      expect(await statesAt(61)).toEqual(['incident triggered']);
    });

    test('a page that ends while its channel is paused is resolved afterwards', async () => {
      const pager = await addPager();
      await fail(['a']);
      await pass(40);
      await edit(pager, { paused: true });
      await rerun(['a'], 50);
      expect(await statesAt(90)).toEqual(['incident triggered']);
      await edit(pager, { paused: false });
      expect(await statesAt(91)).toEqual(['incident resolved']);
    });

    test('what maintenance leaves broken pages as itself', async () => {
      await addPager({});
      await arrive(db, night('r0', -100));
      const times = { startsAt: at(-10).toISOString(), endsAt: at(100).toISOString() };
      const window = WindowInput.parse({ reason: 'Patch', covers: 'workspace', names: ['sales'], ...times });
      await declareWindow(db, operator, window, at(-20));
      await fail(['a', 'b']);
      await pass(40);
      await rerun(['b'], 50);
      expect(await statesAt(90)).toEqual([]);
      expect(await statesAt(101)).toEqual(['incident triggered']);
    });

    test('the key is never shown, and is not sent to a new address unless entered again', async () => {
      const pager = await addPager();
      expect(await testChannel(db, admin, pager.id, at(0))).toEqual({ sent: true, error: null });
      await expect(edit(pager, { config: { address: 'https://localhost:1/v2/enqueue' } })).rejects.toThrow(
        'Enter the integration key again',
      );
      await expect(addPager({ types: ['digest'] })).rejects.toThrow('no reason to page');
      const kept = [
        await listChannels(db),
        await db.client.alertChannel.findMany(),
        await db.client.auditEntry.findMany(),
      ];
      expect(JSON.stringify(kept)).not.toContain(ROUTING_KEY);
    });
  });

  describe('escalation', () => {
    const escalateTo = ({ id }, more) =>
      addChannel(db, {
        ...more,
        route: { types: ['failed'], ...more?.route, escalation: { channelId: id, afterMinutes: 30 } },
      });
    const addLead = () => addChannel(db, { name: 'Lead', to: ['lead@example.com'], route: { types: [] } });

    test('an alert that nobody acknowledges pages after the wait, and the page ends with it', async () => {
      await escalateTo(await addPager({ types: [] }));
      await fail(['a']);
      expect(await pass(40)).toHaveLength(1);
      expect(await statesAt(69)).toEqual([]);
      expect(await statesAt(70)).toEqual(['incident triggered']);
      expect(duty.pages[0].custom_details.Escalated).toBe(
        'Nobody acknowledged this in Failpath within 30 minutes of the alert for "Duty".',
      );
      await rerun(['a'], 110);
      expect(await statesAt(150)).toEqual(['incident resolved']);
      expect(duty.events).toHaveLength(2);
    });

    test.each([
      ['acknowledged', 0],
      ['snoozed', 0],
      ['resolved', 0],
      ['assigned', 1],
    ])('an incident that is %s makes %i escalations', async (state, count) => {
      await escalateTo(await addLead());
      await fail(['a']);
      await pass(40);
      await decide(state, 50);
      expect([...(await pass(70)), ...(await pass(200))]).toHaveLength(count);
    });

    test('one that had to wait is not sent after an acknowledgement', async () => {
      await escalateTo(await addPager({ types: [] }));
      await fail(['a']);
      await pass(40);
      duty.trouble = () => ({ status: 503 });
      await pass(70);
      duty.trouble = () => null;
      await decide('acknowledged', 71);
      expect(await statesAt(72)).toEqual([]);
      expect((await listLog()).map(({ error }) => error)).toContain(
        'Acknowledged before the escalation was sent.',
      );
    });

    test.each([
      [['failed', 'recovery'], [expect.stringMatching(/^Recovered/)]],
      [['recovery'], []],
    ])('a channel for %j whose escalation was dropped hears of the end only if told', async (types, ends) => {
      const lead = await addChannel(db, { name: 'Lead', route: { types } });
      await escalateTo(lead);
      await fail(['a']);
      await pass(40);
      await checkAlerts(db, at(70));
      await decide('acknowledged', 71);
      expect(await pass(72)).toEqual([]);
      await rerun(['a'], 80);
      expect(await pass(120)).toEqual(ends);
    });

    test('an expiring secret pages only once it is urgent, and its renewal resolves the page', async () => {
      const expireOn = (day) => ({
        name: 'Company',
        settings: {
          ...{ credential: 'client-secret', tenantId: 'example.com', clientSecret: 'hunter2' },
          clientId: '00000000-0000-4000-8000-000000000002',
          secretExpiresOn: at(day * NEXT_DAY)
            .toISOString()
            .slice(0, 10),
        },
      });
      await escalateTo(await addPager({ types: [] }), { route: { types: ['stale-source'] } });
      const id = await addCredential(db, admin, expireOn(8), at(0));
      expect(await pass(0)).toHaveLength(1);
      expect(await statesAt(60)).toEqual([]);
      expect(await pass(NEXT_DAY)).toHaveLength(1);
      expect(await statesAt(NEXT_DAY + 30)).toEqual(['expiry triggered']);
      expect(duty.pages[0].severity).toBe('critical');
      await changeCredential(db, admin, id, expireOn(200), at(NEXT_DAY + 40));
      expect(await statesAt(NEXT_DAY + 41)).toEqual(['expiry resolved']);
    });

    test('it goes on though the first channel is broken, and then along a chain', async () => {
      const lead = await escalateTo(await addPager({ types: [] }), { name: 'Lead', route: { types: [] } });
      await escalateTo(lead, { kind: 'slack', config: { url: `${duty.address}/gone` } });
      await fail(['a']);
      expect(await pass(40)).toEqual([]);
      expect(await pass(70)).toEqual([expect.stringMatching(/^Escalated: Load/)]);
      expect(await statesAt(100)).toEqual(['incident triggered']);
    });

    test('an outage escalates once, whoever joins it and however long ago a member was acknowledged', async () => {
      await escalateTo(await addLead(), { toOwner: true });
      await saveOwnerRule(
        db,
        operator,
        null,
        OwnerRuleInput.parse({ pipeline: 'late', email: 'ann@example.com' }),
      );
      await fail(['a'], -NEXT_DAY);
      await decide('acknowledged', 60 - NEXT_DAY);
      await pass(61 - NEXT_DAY);
      await fail(['b']);
      await pass(40);
      await fail(['a', 'c']);
      await pass(45);
      expect(await pass(70)).toEqual(['Escalated: gateway-1 is offline: 3 pipelines failed']);
      await fail(['late']);
      expect(await pass(80)).toHaveLength(1);
      expect(await pass(200)).toEqual([]);
    });

    test('a stale workspace escalates if it lasts, and its page ends when data comes', async () => {
      await escalateTo(await addPager({ types: [] }), { route: { types: ['stale-source'] } });
      await arrive(db, night('r1', 0));
      expect(await pass(3 * NEXT_DAY)).toHaveLength(1);
      expect(await statesAt(3 * NEXT_DAY + 30)).toEqual(['feed triggered']);
      await arrive(db, night('r2', 3 * NEXT_DAY));
      expect(await statesAt(3 * NEXT_DAY + 60)).toEqual(['feed resolved']);
    });

    test('one that no owner can get comes back once to the first channel, saying so', async () => {
      await escalateTo(await addChannel(db, { name: 'Owners', to: [], toOwner: true, route: { types: [] } }));
      await fail(['a']);
      await pass(10);
      const [reminder, ...others] = await mail.pass(40);
      expect(reminder.subject).toMatch(/^Escalated: Load/);
      expect(reminder.text).toContain('"Owners" mails only owners');
      expect([...others, ...(await pass(200))]).toEqual([]);
    });

    test('it cannot lead nowhere or in a circle', async () => {
      const lead = await addLead();
      const first = await escalateTo(lead);
      await expect(escalateTo({ id: 99 })).rejects.toThrow('a channel that is not there');
      await expect(deleteChannel(db, admin, lead.id)).rejects.toThrow('"Duty" would escalate');
      await expect(
        edit(lead, { route: { escalation: { channelId: first.id, afterMinutes: 5 } } }),
      ).rejects.toThrow('would come back');
      expect(await listChannels(db)).toEqual([lead, first]);
    });
  });
});
