import { cleanMessage } from '@/lib/rules/values/fields';
import { REDACTED } from '@/lib/base/redaction/redact';
import { getText } from '@/lib/base/json';
import { dropFlags } from '@/lib/base/words';
import { isSecret } from '@/lib/intake/connectors/source-fields';
import type { SourceKind } from '@/lib/intake/connectors/source-kind';

const NO_ANSWER =
  'No answer came in time. Check the address, and that no firewall or proxy blocks the Failpath server.';

/** What Node and the libraries say of a connection, in plain words. */
const PLAIN_WORDS: [RegExp, string][] = [
  [/Rejecting from abort signal callback(?: while making request)?\.?/g, NO_ANSWER],
  [
    /Th(?:e|is) (?:operation|request|delay) (?:was|has been) (?:aborted|canceled)(?: due to timeout)?\.?/g,
    NO_ANSWER,
  ],
  [/connect ECONNREFUSED ([\w.:]*\w)/g, 'nothing accepts connections at $1'],
  [/connect ETIMEDOUT ([\w.:]*\w)/g, 'no answer came from $1'],
  [/getaddrinfo (?:ENOTFOUND|EAI_AGAIN) ([\w.-]*\w)/g, 'the name $1 was not found'],
  [/(?:read|write) (?:ECONNRESET|EPIPE)|socket hang up/g, 'the other side closed the connection'],
];

const reword = (text: string) =>
  PLAIN_WORDS.reduce((plain, [pattern, words]) => plain.replace(pattern, words), dropFlags(text));

/** Makes a service's words fit to store and show. They can quote a secret in a shape that no rule knows. */
export function createScrubber(
  kind: Pick<SourceKind, 'fields'>,
  settings: unknown,
): (text: string) => string {
  const secrets = kind.fields.filter(isSecret).flatMap(({ name }) => getText(settings, name) || []);
  return (text) =>
    cleanMessage(reword(secrets.reduce((clean, secret) => clean.replaceAll(secret, REDACTED), text)), 1500);
}
