'use client';

import { useState } from 'react';
import { Checkbox, Field, Select } from '@/components/ui/field';

interface Props {
  /** Those that Failpath has seen. */
  known: string[];
  saved?: string[] | null;
  /** What the role allows when it is limited. */
  hint?: string;
}

/** Gives `workspaces`: null for all, or else the ticked names. */
export function WorkspaceChoice({ known, saved, hint }: Props) {
  const [isLimited, setLimited] = useState(!!saved);
  const isSaved = (name: string) => !!saved?.some((one) => one.toLowerCase() === name.toLowerCase());
  const unseen = (saved ?? []).filter(
    (name) => !known.some((one) => one.toLowerCase() === name.toLowerCase()),
  );
  return (
    <>
      <Field label="Workspaces" hint={isLimited && hint}>
        <Select value={String(isLimited)} onChange={({ target }) => setLimited(target.value === 'true')}>
          <option value="false">Every workspace</option>
          <option value="true" disabled={!known.length && !saved}>
            Only those that I tick
          </option>
        </Select>
      </Field>
      {isLimited ? (
        <fieldset className="max-h-48 space-y-1.5 overflow-y-auto rounded-md border p-2.5">
          <legend className="sr-only">The workspaces to show</legend>
          {[...unseen, ...known].map((name) => (
            <Checkbox
              key={name}
              name="workspaces"
              value={name}
              label={unseen.includes(name) ? `${name} (not seen yet)` : name}
              defaultChecked={isSaved(name)}
            />
          ))}
        </fieldset>
      ) : (
        <input type="hidden" name="workspaces" data-null />
      )}
    </>
  );
}
