import { Children, type ReactNode, isValidElement } from 'react';
import parse from 'react-markdown';

interface Attributes {
  href?: string;
  title?: string;
  start?: number;
}

/** Parsed Markdown as plain JSON, so that a browser can show it without loading the parser. */
export type Markup = (string | { tag: string; attributes: Attributes; children: Markup })[];

const toMarkup = (nodes: ReactNode): Markup =>
  Children.toArray(nodes).flatMap((node): Markup => {
    if (!isValidElement<Attributes & { children?: ReactNode }>(node))
      return typeof node === 'string' ? [node] : [];
    const { children, href, title, start } = node.props;
    if (typeof node.type !== 'string') return toMarkup(children);
    return [{ tag: node.type, attributes: { href, title, start }, children: toMarkup(children) }];
  });

/** HTML in the text stays text. Script links and images are dropped. */
export const parseMarkdown = (text: string) =>
  toMarkup(
    parse({ children: text, disallowedElements: ['img'], components: { h1: 'h3', h2: 'h3', h4: 'h3' } }),
  );
