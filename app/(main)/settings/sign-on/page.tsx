import { page } from '@/app/_server/page';
import { getSignOnCallbackUrl } from '@/app/_server/sign-in';
import { LockedIfInFile } from '@/components/set-in-file';
import { PageHeader } from '@/components/ui/page-header';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { Notice } from '@/components/ui/notice';
import { readSignOn } from '@/lib/auth/sign-on-settings';
import { readConfig } from '@/lib/base/config';
import { loadIsInFile } from '@/lib/store/loaders/file-entries';
import { SignOnForm } from './sign-on-form';

export const metadata = { title: 'Single sign-on' };

export default page('administer', async ({ db }) => {
  const signOn = await readSignOn(db);
  const isInFile = (await loadIsInFile(db, 'signOn'))();
  return (
    <>
      <PageHeader title="Single sign-on" />
      <div className="grid items-start gap-4 xl:grid-cols-[3fr_2fr]">
        <Card
          title="Single sign-on"
          description="Local accounts keep working beside it."
          actions={signOn ? <Badge tone="clean">On</Badge> : <Badge>Off</Badge>}
        >
          {isInFile && <Notice>Single sign-on is set in the config file. Change it there.</Notice>}
          <LockedIfInFile isInFile={isInFile}>
            <SignOnForm key={JSON.stringify(signOn)} saved={signOn} />
          </LockedIfInFile>
        </Card>
        <Card title="Register Failpath with your provider">
          {!readConfig().publicUrl && (
            <Notice tone="warning">
              FAILPATH_PUBLIC_URL is not set. Set it to the address that people open, and restart, before you
              register this one.
            </Notice>
          )}
          <p>Add a web application with this redirect URI:</p>
          <Code text={getSignOnCallbackUrl()} what="redirect URI" />
          <h3 className="pt-1 font-medium">In Microsoft Entra ID</h3>
          <ol className="list-decimal space-y-1.5 pl-5 text-muted">
            <li>Under App registrations, add a single-tenant app with the Web platform.</li>
            <li>Under Certificates & secrets, make a client secret.</li>
            <li>Under App roles, add one for each role, such as Failpath.Operator.</li>
            <li>Under Enterprise applications, assign people or groups to those roles.</li>
          </ol>
        </Card>
      </div>
    </>
  );
});
