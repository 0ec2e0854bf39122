'use client';

import { Link2, Printer } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { Query } from '@/components/href';
import { Button } from '@/components/ui/button';
import { copyText } from '@/components/ui/copy-button';
import { Field, Input } from '@/components/ui/field';
import { useFilters } from '@/components/ui/filters';
import { Form } from '@/components/ui/form';

/** The page holds only the first rows of each list, so this opens them all and prints once they are there. */
export function PrintButton({ isWhole }: { isWhole: boolean }) {
  const { change } = useFilters();
  const isWaiting = useRef(false);
  useEffect(() => {
    if (isWhole && isWaiting.current) window.print();
    isWaiting.current = false;
  }, [isWhole]);
  function print() {
    if (isWhole) return window.print();
    isWaiting.current = true;
    change({ all: 'print' });
  }
  return (
    <Button onClick={print}>
      <Printer aria-hidden /> Print
    </Button>
  );
}

export const PermanentLink = ({ path }: { path: string }) => (
  <Button onClick={() => copyText(location.origin + path, 'permanent link')}>
    <Link2 aria-hidden /> Copy link
  </Button>
);

export function PeriodForm({ period }: { period: Query & { from: string; to: string } }) {
  const { change } = useFilters();
  return (
    <Form submit="Show" onSubmit={async (days) => change({ days: null, all: null, ...(days as Query) })}>
      <div className="grid grid-cols-2 gap-4">
        <Field label="First day">
          <Input name="from" type="date" required defaultValue={period.from} />
        </Field>
        <Field label="Last day">
          <Input name="to" type="date" required defaultValue={period.to} />
        </Field>
      </div>
    </Form>
  );
}
