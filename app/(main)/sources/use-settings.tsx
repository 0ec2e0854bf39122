import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { send } from '@/components/api';
import { Button } from '@/components/ui/button';
import { valuesOf } from '@/components/ui/form-values';
import { type Field, listApplyingFields } from '@/lib/intake/connectors/source-fields';
import type { Check } from '@/lib/intake/connectors/source-kind';
import { Checks } from './checks';
import { SettingField } from './setting-field';

interface Stored {
  id: string;
  settings: Record<string, unknown>;
  storedSecrets: string[];
}

/** The parts that the forms of a source and a credential share: their fields, and a test of what has been typed. */
export function useSettings(
  fields: Field[],
  stored: Stored | undefined,
  { label, url, kind }: { label: string; url: string; kind?: string },
) {
  const [values, setValues] = useState(stored?.settings ?? {});
  const test = useMutation({
    mutationFn: (form: HTMLFormElement) =>
      send<Check[]>('POST', url, { id: stored?.id, kind, settings: valuesOf(form).settings }),
  });
  const renderControls = (advanced: boolean) =>
    listApplyingFields(fields, values)
      .filter((setting) => !!setting.advanced === advanced)
      .map((setting) => (
        <SettingField
          key={setting.name}
          setting={setting}
          value={values[setting.name]}
          stored={!!stored?.storedSecrets.includes(setting.name)}
          onChoose={(value) => setValues({ ...values, [setting.name]: value })}
        />
      ));
  return {
    controls: renderControls(false),
    advancedControls: renderControls(true),
    testButton: (
      <Button disabled={test.isPending} onClick={({ currentTarget: { form } }) => form && test.mutate(form)}>
        {label}
      </Button>
    ),
    checks: !test.isIdle && <Checks data={test.data} error={test.error} />,
    /** Results of a test say nothing about settings that have changed since. */
    forgetTest: () => test.reset(),
  };
}
