import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/field';
import { Notice } from '@/components/ui/notice';
import { formatCount } from '@/lib/base/words';
import type { Listing } from '@/lib/intake/credentials/discover';

interface Props {
  title: string;
  description: string;
  listing: Listing;
  ticked: ReadonlySet<string>;
  onChange(ticked: ReadonlySet<string>): void;
}

function describePlace({ kind, resourceGroup, source }: Listing['found'][number]) {
  if (source) return `Already connected as source "${source}"`;
  return resourceGroup && `${kind === 'adf' ? 'Factory' : 'Synapse workspace'} in ${resourceGroup}`;
}

export function PlaceList({
  title,
  description,
  listing: { found, complete, problem },
  ticked,
  onChange,
}: Props) {
  const free = found.filter(({ source }) => !source).map(({ id }) => id);
  const tick = (ids: string[], isOn: boolean) =>
    onChange(new Set(isOn ? [...ticked, ...ids] : [...ticked].filter((id) => !ids.includes(id))));
  return (
    <Card
      title={title}
      description={description}
      actions={
        free.length > 1 && (
          <Checkbox
            label={`Select the ${formatCount(free.length)} ${free.length < found.length ? 'not yet connected' : 'listed'}`}
            checked={free.every((id) => ticked.has(id))}
            onChange={({ target }) => tick(free, target.checked)}
          />
        )
      }
    >
      {!complete && (
        <Notice tone="warning">
          <b className="font-semibold">
            {found.length ? 'This list is not complete.' : 'These could not be listed.'}
          </b>{' '}
          {problem}
        </Notice>
      )}
      {complete && !found.length && <p className="text-muted">This identity can see none.</p>}
      {found.length > 0 && (
        <ul className="grid gap-x-6 gap-y-2.5 sm:grid-cols-2 xl:grid-cols-3">
          {found.map((place) => (
            <li key={place.id}>
              <Checkbox
                disabled={!!place.source}
                checked={!!place.source || ticked.has(place.id)}
                onChange={({ target }) => tick([place.id], target.checked)}
                label={
                  <span className="min-w-0 wrap-anywhere">
                    {place.name} <span className="block text-xs text-muted">{describePlace(place)}</span>
                  </span>
                }
              />
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
