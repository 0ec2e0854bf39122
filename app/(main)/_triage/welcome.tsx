import { FlaskConical, type LucideIcon, Plug, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';
import { type Actor, hasRight } from '@/lib/auth/rights';
import { DemoButton } from './demo-button';

const Way = ({
  icon: Icon,
  title,
  text,
  children,
}: {
  icon: LucideIcon;
  title: string;
  text: string;
  children: ReactNode;
}) => (
  <section className="flex flex-col items-start gap-2 rounded-lg border bg-surface p-5 shadow-xs">
    <Icon aria-hidden className="size-5 text-accent" />
    <h2 className="font-semibold">{title}</h2>
    <p className="mb-2 flex-1 text-muted">{text}</p>
    {children}
  </section>
);

export const Welcome = ({ actor }: { actor: Actor }) => (
  <div className="mx-auto max-w-4xl space-y-6 pt-6 sm:pt-16">
    <PageHeader
      title="Welcome to Failpath"
      description={`It has seen no runs ${actor.workspaces ? 'in your workspaces ' : ''}yet, so it cannot say whether anything has failed.`}
    />
    <div className="grid gap-4 md:grid-cols-3">
      <Way
        icon={Plug}
        title="Keep it up to date"
        text="Failpath reads run history from Fabric, Data Factory or Synapse by itself, with read-only access."
      >
        {hasRight(actor, 'administer') ? (
          <ButtonLink look="primary" href="/sources/new">
            Connect a source
          </ButtonLink>
        ) : (
          <p>Ask an admin to connect a source.</p>
        )}
      </Way>
      <Way
        icon={Upload}
        title="Start from exports"
        text="Drop in run history, pipeline definitions, your failure log and runbook table, in any order."
      >
        {hasRight(actor, 'import') ? (
          <ButtonLink href="/import">Import files</ButtonLink>
        ) : (
          <p>Ask {actor.workspaces ? 'an admin' : 'an operator'} to import files.</p>
        )}
      </Way>
      <Way
        icon={FlaskConical}
        title="See it first"
        text="A made-up company with 90 days of history, kept apart from your own data."
      >
        <DemoButton />
      </Way>
    </div>
  </div>
);
