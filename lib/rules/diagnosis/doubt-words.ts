import { formatDuration } from '@/lib/base/words';
import type { Doubt } from './types';

const IMPORT_AGAIN = 'Export the activity runs again and import them, or connect a source.';

/** `why` follows "because", for any number of runs. */
export const DOUBT_WORDS: Record<Doubt['kind'], { why: string; remedy: string }> = {
  'no-rows': {
    why: 'no activity runs have been read',
    remedy: 'Import the activity runs, or connect a source.',
  },
  'pages-missing': {
    why: 'the last page of activity runs has not been read',
    remedy:
      'Follow each continuation token to the end and import all the pages, or connect a source. Save an empty last page in one file with the page before it.',
  },
  'rows-lost': { why: 'some activity runs were cut off or rejected', remedy: IMPORT_AGAIN },
  'rows-unfinished': { why: 'an activity had not ended when it was read', remedy: IMPORT_AGAIN },
  'retries-unclear': {
    why: 'the export does not show whether a failure in a loop was retried',
    remedy: 'Import the activity runs from the API, or connect a source.',
  },
  'steps-missing': {
    why: 'an activity that must have run is missing',
    remedy: `${IMPORT_AGAIN} If the pipeline has changed, import its definition too.`,
  },
  'failure-unseen': {
    why: 'an activity was passed an error, but no failed activity has been read',
    remedy: `${IMPORT_AGAIN} If it also runs when nothing has failed, import the pipeline's definition.`,
  },
  hole: { why: 'no known activity explains part of the run time', remedy: IMPORT_AGAIN },
  'child-unseen': {
    why: 'a child run has not been seen',
    remedy:
      "Import the child's activity runs, or say on the run's page that Failpath does not watch that pipeline.",
  },
  'child-unchecked': {
    why: 'a child run could not be checked',
    remedy: 'Open the child run to see what it needs.',
  },
  'job-unseen': {
    why: 'an activity did not wait for its refresh, which has not been seen',
    remedy:
      "Turn on Wait on completion in the activity, let a source read the refresh history or import it, or say on the run's page that Failpath does not watch it.",
  },
  'exit-unread': {
    why: "the notebook's exit value has not been read yet",
    remedy: 'The source asks for it at its next syncs. If this lasts, look at the source for an error.',
  },
  'set-aside': {
    why: 'Failpath could not judge the activity runs',
    remedy:
      "Look at the run in the service. Failpath tries again when the run's records change, or when an admin runs failpath rebuild.",
  },
};

function sentenceFor({ kind, steps, ms = 0, reason = '' }: Doubt): string {
  const names = steps.join(', ');
  if (kind === 'steps-missing') return `Activity runs are missing for ${names}.`;
  if (kind === 'rows-unfinished') return `${names} had not ended when the activity runs were read.`;
  if (kind === 'failure-unseen') return `${names} was passed an error, but no failed activity has been read.`;
  if (kind === 'hole')
    return `No known activity was running for ${formatDuration(ms)} of ${names || 'this run'}.`;
  if (kind === 'child-unseen') return `The run that ${names} started has not been seen.`;
  if (kind === 'child-unchecked') return `The run that ${names} started is not known to be clean.`;
  if (kind === 'job-unseen')
    return `${names} did not wait for its refresh, and that refresh has not been seen.`;
  if (kind === 'set-aside')
    return `Failpath could not judge this run's activity runs, and set them aside. ${reason}`;
  const { why } = DOUBT_WORDS[kind];
  return `${why.charAt(0).toUpperCase()}${why.slice(1)}.`;
}

export const describeDoubt = (doubt: Doubt) => ({
  ...doubt,
  text: sentenceFor(doubt),
  remedy: DOUBT_WORDS[doubt.kind].remedy,
});
