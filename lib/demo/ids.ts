import { memoize } from 'es-toolkit';
import { guidFor } from './random';
import type { DemoWorkspace } from './types';

/** The Fabric id of a workspace or pipeline, by its name. */
export const fabricId = memoize((name: string) => guidFor(name));

export const SUBSCRIPTION_ID = guidFor('subscription');
export const RESOURCE_GROUP = 'rg-data-prod';

const PROVIDERS = {
  adf: 'Microsoft.DataFactory/factories',
  synapse: 'Microsoft.Synapse/workspaces',
  fabric: 'Microsoft.Trident/workspaces',
};

export const resourceIdOf = ({ name, service }: DemoWorkspace) =>
  `/subscriptions/${SUBSCRIPTION_ID}/resourceGroups/${RESOURCE_GROUP}/providers/${PROVIDERS[service]}/${service === 'fabric' ? fabricId(name) : name}`;

export const triggerName = (pipeline: string) =>
  `tr_${pipeline.replace(/^pl_/, '').replaceAll(' ', '_').toLowerCase()}`;
