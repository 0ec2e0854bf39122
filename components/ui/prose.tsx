import { type ReactNode, createElement } from 'react';
import type { Markup } from './markup';

const toElements = (markup: Markup): ReactNode[] =>
  markup.map((node, key) =>
    typeof node === 'string'
      ? node
      : createElement(node.tag, { ...node.attributes, key }, ...toElements(node.children)),
  );

export const Prose = ({ markup }: { markup: Markup }) => (
  <div className="space-y-2 wrap-anywhere [&_a]:link [&_code]:rounded [&_code]:bg-subtle [&_code]:px-1 [&_code]:text-xs [&_h3]:font-semibold [&_li+li]:mt-1 [&_ol]:list-decimal [&_ol]:pl-5 [&_pre]:rounded [&_pre]:bg-subtle [&_pre]:p-2 [&_pre]:whitespace-pre-wrap [&_ul]:list-disc [&_ul]:pl-5">
    {toElements(markup)}
  </div>
);
