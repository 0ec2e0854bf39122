import { parseDefinition } from '@/lib/rules/definitions/definition';
import { badInput } from '@/lib/base/errors';
import { type JsonObject, getPath, isObject, getText } from '@/lib/base/json';
import { cleanName, requireField } from '@/lib/rules/values/fields';
import { LIMITS } from '@/lib/rules/values/limits';
import { trackSecrets } from '@/lib/rules/facts/fact-secrets';
import type { JsonFormat } from '@/lib/rules/formats/input/json-format';
import { makePipelineReference, readWorkspace } from '@/lib/rules/facts/pipeline-references';
import { redactDeep } from '@/lib/base/redaction/redact';
import { readTime } from '@/lib/rules/values/read-time';

/** Of the parameters, only which ones are secure is kept. */
function secureParameters(declared: unknown) {
  const secure = Object.entries(isObject(declared) ? declared : {})
    .filter(([, parameter]) => /^secure/i.test(getText(parameter, 'type')))
    .map(([name, parameter]) => [cleanName(name), { type: cleanName(getText(parameter, 'type')) }] as const);
  return secure.length ? { parameters: Object.fromEntries(secure) } : {};
}

/** A pipeline as Git or the list call holds it. Fabric's has its name in a `.platform` file beside it. */
export const definitions: JsonFormat = {
  name: 'definition',
  recognises: (record) =>
    Array.isArray(getPath(record, 'properties', 'activities')) ||
    /\/pipelines$/i.test(getText(record, 'type')),
  read: trackSecrets((record, { workspace, seenAt, pipelineName }) => {
    const properties = getPath(record, 'properties');
    if (JSON.stringify(properties ?? null).length > LIMITS.definitionCharacters)
      throw badInput(`The pipeline's definition is larger than ${LIMITS.definitionCharacters / 1e6} MB.`);
    parseDefinition(properties);
    // Defaults are not kept, but a secret among them must become known, to be removed from the runs' errors.
    redactDeep([getPath(properties, 'parameters'), getPath(properties, 'variables')]);
    const place = readWorkspace(getText(record, 'id'), workspace);
    const synapse = /synapse/i.test(getText(record, 'type'));
    return {
      kind: 'definition',
      seenAt: readTime(getText(properties, 'lastPublishTime')) ?? seenAt,
      reference: makePipelineReference('definition', {
        service: pipelineName ? 'fabric' : synapse ? 'synapse' : '',
        ...place,
        name: cleanName(requireField(pipelineName || getText(record, 'name'), "the pipeline's name")),
      }),
      content: {
        ...(redactDeep({ activities: getPath(properties, 'activities') ?? [] }) as JsonObject),
        ...secureParameters(getPath(properties, 'parameters')),
      },
    };
  }),
};
