import { SearchX } from 'lucide-react';
import { Empty } from '@/components/ui/empty';
import { ButtonLink } from '@/components/ui/button';

export default function NotFound() {
  return (
    <main className="grid min-h-dvh place-items-center">
      <h1 className="sr-only">Not found</h1>
      <Empty
        icon={SearchX}
        title="There is no such page"
        action={<ButtonLink href="/">Go to triage</ButtonLink>}
      >
        Check the address, or look for what you need from triage.
      </Empty>
    </main>
  );
}
