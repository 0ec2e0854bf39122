import { z } from 'zod';
import { alerts, channels } from './alerting';
import { credentials, sources } from './connections';
import { links } from './links';
import { maintenance } from './maintenance';
import { owners } from './owners';
import type { Section } from './section';
import { signOn } from './sign-on';

/** In the order in which they are applied: each may refer to those before it. */
export const SECTIONS = [
  credentials,
  sources,
  owners,
  alerts,
  channels,
  maintenance,
  links,
  signOn,
] as Section[];

export function buildJsonSchema() {
  const shape = Object.fromEntries(
    SECTIONS.map(({ name, isSingle, schema, documented = schema }) => [
      name,
      (isSingle ? documented.nullable() : z.array(documented)).optional(),
    ]),
  );
  return z.toJSONSchema(
    z.strictObject({ $schema: z.string().optional(), ...shape }).meta({ title: "Failpath's config file" }),
    {
      io: 'input',
      target: 'draft-7',
      reused: 'ref',
      // The file refuses a key that it does not know, even where the API lets one pass.
      override: ({ jsonSchema }) => void (jsonSchema.properties && (jsonSchema.additionalProperties = false)),
    },
  );
}
