import { type Markup, parseMarkdown } from '@/components/ui/markup';
import type { Preview } from '@/lib/features/triage/preview';

export type ShownPreview = Preview & { runbookMarkup: Markup };

/** The runbook is parsed here, because the parser would be a sixth of triage's scripts. */
export const addRunbookMarkup = (preview: Preview): ShownPreview => ({
  ...preview,
  runbookMarkup: parseMarkdown(preview.runbook?.steps ?? ''),
});
