import { page } from '@/app/_server/page';
import { LockedIfInFile } from '@/components/set-in-file';
import { PageHeader } from '@/components/ui/page-header';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { listChannels } from '@/lib/features/alerts/channel-store';
import { countFailingDeliveries } from '@/lib/features/alerts/delivery-log';
import { getLastHeartbeat } from '@/lib/features/alerts/heartbeat';
import { getBaseUrl, readAlertSettings, hideAlertSecrets } from '@/lib/features/alerts/messages/settings';
import { hasRight } from '@/lib/auth/rights';
import { readConfig } from '@/lib/base/config';
import { pluralise } from '@/lib/base/words';
import { listCredentialNames } from '@/lib/intake/credentials/list';
import { loadIsInFile } from '@/lib/store/loaders/file-entries';
import { Heartbeat, ImportedFailures, LinkExpression, Networks, Timing } from './cards';
import { Channels } from './channels';
import { MailForm } from './mail-form';

export const metadata = { title: 'Alerts' };

export default page('read', async ({ view, actor }) => {
  if (!hasRight(actor, 'administer'))
    return (
      <>
        <PageHeader title="Alerts" />
        <Notice>
          An admin sets up alerts here: by e-mail, Teams, Slack, PagerDuty or signed webhook, routed by owner,
          tier, workspace, kind and error class.
        </Notice>
        <LinkExpression />
      </>
    );
  const settings = hideAlertSecrets(await readAlertSettings(view));
  const channels = await listChannels(view);
  const isInFile = (await loadIsInFile(view, 'alerts'))();
  const failing = await countFailingDeliveries(view);
  return (
    <>
      <PageHeader title="Alerts" />
      {failing > 0 && (
        <Notice tone="failed">
          {pluralise(failing, 'message')} could not be sent yet.{' '}
          <Link href="/settings/deliveries?state=waiting" className="link">
            See why
          </Link>
        </Notice>
      )}
      {!settings.mailServer && !settings.graphMail && channels.some(({ kind }) => kind === 'email') && (
        <Notice tone="warning">E-mail waits until a mail server is set up below.</Notice>
      )}
      {!readConfig().publicUrl && (
        <Notice>
          Links in alerts lead to {getBaseUrl()}. Set FAILPATH_PUBLIC_URL to the address at which your team
          opens Failpath.
        </Notice>
      )}
      <Channels channels={channels} view={view} isInFile={await loadIsInFile(view, 'channels')} />
      {isInFile && (
        <Notice>
          Mail, timing, the heartbeat and private networks are set in the config file. Change them there.
        </Notice>
      )}
      <LockedIfInFile isInFile={isInFile}>
        <div className="grid gap-4 xl:grid-cols-2">
          <Card title="Mail server">
            <MailForm settings={settings} credentials={await listCredentialNames(view)} />
          </Card>
          <Timing settings={settings} view={view} />
          <Heartbeat settings={settings} view={view} last={await getLastHeartbeat(view)} />
          <Networks settings={settings} />
        </div>
      </LockedIfInFile>
      <ImportedFailures view={view} />
      <LinkExpression />
    </>
  );
});
