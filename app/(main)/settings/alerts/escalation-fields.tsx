'use client';

import { useState } from 'react';
import { Field, Input, Select } from '@/components/ui/field';
import type { Route } from '@/lib/features/alerts/route';

export interface NamedChannel {
  id: number;
  name: string;
}

export function EscalationFields({
  route: { escalation },
  others,
}: {
  route: Route;
  others: NamedChannel[];
}) {
  const [to, setTo] = useState(String(escalation?.channelId ?? ''));
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field
        label="If nobody acknowledges, escalate to"
        hint={
          others.length
            ? 'Only an acknowledgement or a snooze in Failpath counts.'
            : 'Add a second channel first.'
        }
      >
        <Select name="escalation.channelId" value={to} onChange={({ target }) => setTo(target.value)}>
          <option value="">Do not escalate</option>
          {others.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      {to && (
        <Field label="Minutes to wait">
          <Input
            name="escalation.afterMinutes"
            type="number"
            min={1}
            max={10_080}
            required
            defaultValue={escalation?.afterMinutes ?? 30}
            className="w-28"
          />
        </Field>
      )}
    </div>
  );
}
