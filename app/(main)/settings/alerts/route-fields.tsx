import { omit } from 'es-toolkit';
import { Checkbox, Field, Input, Textarea } from '@/components/ui/field';
import { ALERT_TYPE_LABELS } from '@/lib/features/alerts/messages/alert';
import type { Route } from '@/lib/features/alerts/route';

interface ChoicesProps {
  legend: string;
  name: 'types' | 'tiers' | 'environments' | 'classes';
  options: Record<string, string>;
  route: Route;
}

const Choices = ({ legend, name, options, route }: ChoicesProps) => (
  <fieldset>
    <legend className="mb-1 text-[13px] font-medium">{legend}</legend>
    <div className={`grid gap-1.5 ${name === 'types' ? 'grid-cols-2 sm:grid-cols-3' : ''}`}>
      {Object.entries(options).map(([value, label]) => (
        <Checkbox
          key={value}
          name={`route.${name}`}
          value={value}
          label={label}
          defaultChecked={route[name].map(String).includes(value)}
        />
      ))}
    </div>
  </fieldset>
);

const PATTERNS = { owners: 'Owners', teams: 'Teams', workspaces: 'Workspaces' } as const;

/** A page always ends with its problem, and a report is no reason to page. */
const PAGED_TYPES = omit(ALERT_TYPE_LABELS, ['recovery', 'digest', 'review']);

export const RouteFields = ({
  route,
  narrowed,
  pages,
}: {
  route: Route;
  narrowed: boolean;
  pages: boolean;
}) => (
  <>
    <Choices
      legend={pages ? 'Page for' : 'Send'}
      name="types"
      options={pages ? PAGED_TYPES : ALERT_TYPE_LABELS}
      route={route}
    />
    <details open={narrowed} className="rounded-lg border px-3 py-2">
      <summary className="cursor-pointer text-[13px] font-medium">Only for some pipelines or errors</summary>
      <div className="mt-2 space-y-4 pb-1">
        <p className="text-xs text-muted">
          All fields must match. An empty field matches everything. Write one name on each line, with * for
          any text.
        </p>
        <div className="grid gap-4 sm:grid-cols-3">
          {(['owners', 'teams', 'workspaces'] as const).map((name) => (
            <Field key={name} label={PATTERNS[name]}>
              <Textarea name={`route.${name}`} data-list rows={2} defaultValue={route[name].join('\n')} />
            </Field>
          ))}
          <Choices
            legend="Tiers"
            name="tiers"
            options={{ 1: 'Tier 1', 2: 'Tier 2', 3: 'Tier 3' }}
            route={route}
          />
          <Choices
            legend="Environments"
            name="environments"
            options={{ production: 'Production or not set', test: 'Test', development: 'Development' }}
            route={route}
          />
          <Choices
            legend="Error classes"
            name="classes"
            options={{
              transient: 'Transient',
              permanent: 'Permanent',
              business: 'Business',
              investigate: 'Investigate',
            }}
            route={route}
          />
        </div>
        <Field label="Alert on a loop only when this many items fail">
          <Input
            name="route.minItems"
            type="number"
            min={1}
            required
            defaultValue={route.minItems}
            className="w-28"
          />
        </Field>
      </div>
    </details>
  </>
);
