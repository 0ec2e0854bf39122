'use client';

import { useQuery } from '@tanstack/react-query';
import { Loader } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useEffect } from 'react';
import { send } from '@/components/api';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/empty';
import { PageHeader } from '@/components/ui/page-header';

/** An alert can arrive before its run does. */
export function Waiting({
  runId,
  inDemo,
  isLimited,
}: {
  runId: string;
  inDemo: boolean;
  isLimited: boolean;
}) {
  const router = useRouter();
  const { data: arrived } = useQuery({
    queryKey: ['run arrived', runId],
    queryFn: () => send('GET', `/api/v1/runs/${encodeURIComponent(runId)}`).then(Boolean, () => false),
    refetchInterval: 3000,
  });
  useEffect(() => {
    if (arrived) router.refresh();
  }, [arrived, router]);
  return (
    <>
      <PageHeader
        title="Waiting for this run"
        description={<span className="font-mono text-xs wrap-anywhere">{runId}</span>}
      />
      <Card>
        <Empty
          icon={Loader}
          title={isLimited ? 'Failpath has not seen it in your workspaces' : 'Failpath has not seen it yet'}
          action={<ButtonLink href="/sources">Check the sources</ButtonLink>}
        >
          {inDemo
            ? 'You are in the demo, which holds only made-up runs.'
            : 'This page shows the run as soon as a source or an import brings it.'}
          {isLimited && ' If it is in a workspace that you cannot see, it will not show here.'}
        </Empty>
      </Card>
    </>
  );
}
