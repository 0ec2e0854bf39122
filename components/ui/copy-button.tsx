'use client';

import copy from 'copy-to-clipboard';
import { Copy } from 'lucide-react';
import { toast } from 'sonner';
import { Button, type Look } from './button';

interface Props extends Look {
  text: string;
  /** Such as "run id". */
  what: string;
  iconOnly?: boolean;
}

// The browser's own clipboard call is missing on plain HTTP, where many installs live.
export async function copyText(text: string, what: string) {
  if (await copy(text)) toast(`Copied the ${what}.`, { duration: 2000 });
  else toast.error(`The browser would not copy the ${what}.`);
}

export const CopyButton = ({
  text,
  what,
  iconOnly,
  look = iconOnly ? 'quiet' : 'plain',
  className,
}: Props) => (
  <Button look={look} className={className} aria-label={`Copy ${what}`} onClick={() => copyText(text, what)}>
    <Copy aria-hidden />
    {!iconOnly && `Copy ${what}`}
  </Button>
);
