import { range } from 'es-toolkit';
import { makeResourceId } from '@/lib/features/demo/ids';
import { activity, definition } from './wire';

const pad = (number) => String(number + 1).padStart(2, '0');

const makeAzurePlace = (service, name) => ({
  name,
  service,
  resourceId: makeResourceId({ name, service }),
  pipelines: [{ definition: { content: definition([activity('Load')]) } }],
  runs: [],
});

/** An estate of many factories and workspaces, in which nothing has run. */
export const makeWideEstate = ({ factories = 0, synapse = 0, fabric = 0 }) => [
  ...range(factories).map((i) => makeAzurePlace('adf', `adf-team-${pad(i)}`)),
  ...range(synapse).map((i) => makeAzurePlace('synapse', `syn-team-${pad(i)}`)),
  ...range(fabric).map((i) => ({
    name: `Team ${pad(i)}`,
    service: 'fabric',
    id: `00000000-0000-4000-8000-0000000000${pad(i)}`,
    pipelines: [],
    runs: [],
  })),
];
