'use client';

import { useMutation } from '@tanstack/react-query';
import { ClipboardList } from 'lucide-react';
import { toast } from 'sonner';
import { send } from '@/components/api';
import { Button } from '@/components/ui/button';
import { copyText } from '@/components/ui/copy-button';

export function HandoverButton({ url }: { url: string }) {
  const { mutate, isPending } = useMutation({
    mutationFn: async () => copyText((await send<{ text: string }>('GET', url)).text, 'handover'),
    onError: ({ message }) => toast.error(message),
  });
  return (
    <Button disabled={isPending} onClick={() => mutate()}>
      <ClipboardList aria-hidden /> Copy handover
    </Button>
  );
}
