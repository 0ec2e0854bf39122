'use client';

import { useQuery } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { toast } from 'sonner';
import { send } from '@/components/api';
import { Button } from '@/components/ui/button';
import { Form } from '@/components/ui/form';
import type { Values } from '@/components/ui/form-values';
import { Checkbox } from '@/components/ui/field';
import { Notice } from '@/components/ui/notice';
import { formatCount, pluralise } from '@/lib/base/words';
import { ALLOW_RERUN_FIELD } from '@/lib/intake/connectors/source-fields';
import type { Discovery } from '@/lib/intake/credentials/discover';
import { PlaceList } from './place-list';

export function Picker({ credentialId }: { credentialId: string }) {
  const router = useRouter();
  const url = `/api/v1/credentials/${credentialId}`;
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['places', credentialId],
    queryFn: () => send<Discovery>('POST', `${url}/discover`),
    // Once each time that it is opened: it calls the services.
    gcTime: 0,
    staleTime: Infinity,
    retry: false,
  });
  const again = (
    <Button disabled={isFetching} onClick={() => void refetch()}>
      <RefreshCw aria-hidden /> {isFetching ? 'Listing…' : 'List again'}
    </Button>
  );
  if (error)
    return (
      <>
        <Notice tone="failed">{error.message}</Notice>
        {again}
      </>
    );
  if (!data) return <Notice>Asking Azure and Fabric. This can take up to a minute.</Notice>;

  const places = [...data.azure.found, ...data.fabric.found]
    .filter(({ id, source }) => !source && ticked.has(id))
    .map(({ id, name }) => ({ id, name }));

  async function connect({ allowRerun }: Values) {
    if (!places.length) throw new Error('Tick at least one factory or workspace.');
    const added = await send<unknown[]>('POST', `${url}/connect`, { places, allowRerun });
    toast(`Added ${pluralise(added.length, 'source')}.`);
    router.push('/sources');
    router.refresh();
  }

  return (
    <Form
      submit={places.length ? `Connect ${formatCount(places.length)}` : 'Connect'}
      onSubmit={connect}
      actions={again}
    >
      <PlaceList
        title="Factories and Synapse workspaces"
        description="Azure lists only those on which this identity has the Reader role, and does not say what it leaves out."
        listing={data.azure}
        ticked={ticked}
        onChange={setTicked}
      />
      <PlaceList
        title="Fabric workspaces"
        description="Fabric lists only those in which this identity has a role. The ones that you tick become one source."
        listing={data.fabric}
        ticked={ticked}
        onChange={setTicked}
      />
      <div className="space-y-1">
        <Checkbox name="allowRerun" label={ALLOW_RERUN_FIELD.label} />
        <p className="text-xs text-muted">{ALLOW_RERUN_FIELD.help}</p>
      </div>
    </Form>
  );
}
