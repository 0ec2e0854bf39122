import { parseMarkdown } from './markup';
import { Prose } from './prose';

export const Markdown = ({ text }: { text: string }) => <Prose markup={parseMarkdown(text)} />;
