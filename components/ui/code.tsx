import { CopyButton } from './copy-button';

/** Text to be read exactly and copied, such as an error or a command. */
export const Code = ({ text, what }: { text: string; what: string }) => (
  <div className="flex items-start rounded-md bg-subtle">
    <pre
      tabIndex={0}
      className="max-h-72 min-w-0 flex-1 overflow-y-auto py-2 pl-3 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
    >
      {text}
    </pre>
    <CopyButton text={text} what={what} iconOnly className="m-0.5" />
  </div>
);
