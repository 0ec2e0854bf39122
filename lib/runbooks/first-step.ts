const LIST_ITEM = /^\s*(?:\d+[.)]|[-*+])\s+/;

/** A runbook's first list item, or else its first paragraph, as one line of plain text. */
export function firstStep(markdown: string): string {
  const lines = markdown.split(/\r?\n/).filter((line) => !/^\s*(?:#{1,6}\s|```)/.test(line));
  const firstItem = lines.findIndex((line) => LIST_ITEM.test(line));
  const [first = '', ...rest] = lines.slice(
    firstItem >= 0 ? firstItem : lines.findIndex((line) => line.trim()),
  );
  const end = rest.findIndex((line) => !line.trim() || LIST_ITEM.test(line));
  const step = [first.replace(LIST_ITEM, ''), ...(end < 0 ? rest : rest.slice(0, end))]
    .map((line) => line.trim())
    .join(' ');
  // A spreadsheet cell often holds a whole numbered list on one line.
  const [text = ''] = step.split(/\s2[.)]\s/);
  return text.replace(/`([^`]+)`|\*\*([^*]+)\*\*/g, '$1$2').replace(/\[([^\][]+)\]\(([^)\s]+)\)/g, '$1 ($2)');
}
