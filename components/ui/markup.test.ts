import { expect, it } from 'vitest';
import { parseMarkdown } from './markup';

const element = (tag, children, attributes = {}) => ({ tag, attributes, children });

it('keeps the structure of Markdown, and nothing that could run or load', () => {
  expect(parseMarkdown('# Steps\n\n3. Open [it](https://wiki.example.com)')).toEqual([
    element('h3', ['Steps']),
    '\n',
    element(
      'ol',
      ['\n', element('li', ['Open ', element('a', ['it'], { href: 'https://wiki.example.com' })]), '\n'],
      { start: 3 },
    ),
  ]);
  expect(parseMarkdown('[go](javascript:alert(1))![x](https://example.com/x.png)<b>')).toEqual([
    element('p', [element('a', ['go'], { href: '' }), '<b>']),
  ]);
});
