import { KeyRound } from 'lucide-react';
import { page } from '@/app/_server/page';
import { getSiteOrigin } from '@/app/_server/sign-in';
import { PageHeader } from '@/components/ui/page-header';
import { ApiButton } from '@/components/ui/api-button';
import { Card } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { Empty } from '@/components/ui/empty';
import { Facts } from '@/components/ui/facts';
import { Pager } from '@/components/ui/pager';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { NO_ACCESS } from '@/lib/auth/rights';
import { ROLE_WORDS } from '@/lib/auth/role-words';
import { listTokens } from '@/lib/auth/tokens';
import { Paging, slicePage } from '@/lib/base/paging';
import { validate } from '@/lib/base/validate';
import { listWorkspaces } from '@/lib/view/teams';
import { NewToken } from './new-token';

export const metadata = { title: 'API tokens' };

const WEB_ACTIVITY_BODY = `{
  "runId": "@{pipeline().RunId}",
  "error": @{activity('Copy orders').Error}
}`;

export default page('administer', async ({ db, view, query }) => {
  const tokens = slicePage(await listTokens(db), validate(Paging, query), ({ id }) => String(id));
  return (
    <>
      <PageHeader title="API tokens" />
      <Card
        flush
        title="API tokens"
        description="For scripts and pipelines. Send one as “Authorization: Bearer …”."
        actions={<NewToken workspaces={listWorkspaces(view)} />}
      >
        <Table
          label="API tokens"
          rows={tokens.rows}
          keyOf={({ id }) => id}
          query={query}
          empty={<Empty icon={KeyRound} title="There are no tokens" />}
          columns={[
            { label: 'Name', sort: 'name', className: 'font-medium wrap-anywhere', cell: ({ name }) => name },
            {
              label: 'Role',
              sort: 'role',
              className: 'wrap-anywhere',
              cell: ({ role, createdAs, workspace, workspaces }) => (
                <>
                  {role === NO_ACCESS ? 'No access' : ROLE_WORDS[role].label}
                  {workspaces && (
                    <p className="text-xs">
                      {workspaces.length
                        ? `only in ${workspaces.join(', ')}`
                        : 'in no workspace, as its maker sees none of those it was made for'}
                    </p>
                  )}
                  {role !== createdAs && (
                    <p className="text-xs text-muted">
                      made as {createdAs}, and held to its maker’s present role
                    </p>
                  )}
                  {role === 'ingest' && (
                    <p className="text-xs text-muted">
                      {workspace ? `for ${workspace}` : 'for the first workspace it logs to'}
                    </p>
                  )}
                </>
              ),
            },
            { label: 'Created by', sort: 'createdBy', wide: true, cell: ({ createdBy }) => createdBy },
            {
              label: 'Created',
              sort: '-createdAt',
              wide: true,
              cell: ({ createdAt }) => <Time at={createdAt} view={view} />,
            },
            {
              label: 'Change',
              number: true,
              cell: ({ id, name }) => (
                <ApiButton
                  look="danger"
                  method="DELETE"
                  url={`/api/v1/tokens/${id}`}
                  confirm={`Revoke “${name}”? Whatever uses it stops working at once.`}
                  done="Revoked."
                >
                  Revoke
                </ApiButton>
              ),
            },
          ]}
        />
        <Pager page={tokens} query={query} api="/api/v1/tokens" />
      </Card>
      <Card
        title="Log a failure from a pipeline"
        description="Add a Web activity on the failure path, with an ingest token. Follow it with a Fail activity, or the run turns green."
      >
        <Facts
          of={{
            URL: <Code text={`${getSiteOrigin()}/api/v1/ingest`} what="URL" />,
            Method: 'POST',
            Header: <Code text="Authorization: Bearer fp_…" what="header" />,
            Body: <Code text={WEB_ACTIVITY_BODY} what="body" />,
          }}
        />
      </Card>
    </>
  );
});
