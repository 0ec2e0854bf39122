import ReactMarkdown from 'react-markdown';

/** Shows HTML in the text as text, drops script links, and loads no image. */
export const Markdown = ({ text }: { text: string }) => (
  <div className="space-y-2 wrap-anywhere [&_a]:link [&_code]:rounded [&_code]:bg-subtle [&_code]:px-1 [&_code]:text-xs [&_h3]:font-semibold [&_li+li]:mt-1 [&_ol]:list-decimal [&_ol]:pl-5 [&_pre]:rounded [&_pre]:bg-subtle [&_pre]:p-2 [&_pre]:whitespace-pre-wrap [&_ul]:list-disc [&_ul]:pl-5">
    <ReactMarkdown disallowedElements={['img']} components={{ h1: 'h3', h2: 'h3', h4: 'h3' }}>
      {text}
    </ReactMarkdown>
  </div>
);
