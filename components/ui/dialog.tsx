'use client';

import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button, type Look } from './button';
import { AfterSubmit } from './form';

interface Content {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

function DialogContent({ title, description, wide, children, close }: Content & { close(): void }) {
  return (
    <Radix.Portal>
      <Radix.Overlay className="fixed inset-0 z-40 grid items-start justify-items-center overflow-y-auto bg-black/45 p-3 sm:pt-[12vh]">
        <Radix.Content
          {...(!description && { 'aria-describedby': undefined })}
          className={`relative w-full min-w-0 space-y-4 rounded-xl border bg-surface p-5 shadow-xl ${wide ? 'max-w-2xl' : 'max-w-md'}`}
        >
          <div className="space-y-1 pr-8">
            <Radix.Title className="text-base font-semibold wrap-anywhere">{title}</Radix.Title>
            {description && <Radix.Description className="text-muted">{description}</Radix.Description>}
          </div>
          <AfterSubmit value={close}>{children}</AfterSubmit>
          <Radix.Close asChild>
            <Button look="quiet" aria-label="Close" className="absolute top-3 right-3">
              <X />
            </Button>
          </Radix.Close>
        </Radix.Content>
      </Radix.Overlay>
    </Radix.Portal>
  );
}

/** Open for as long as it is rendered. A form inside closes it once accepted. */
export const Dialog = ({ onClose, ...content }: Content & { onClose(): void }) => (
  <Radix.Root open onOpenChange={onClose}>
    <DialogContent close={onClose} {...content} />
  </Radix.Root>
);

/** A button that opens a dialog. */
export function DialogButton({ label, look, className, ...content }: Content & Look & { label: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      <Radix.Trigger asChild>
        <Button look={look} className={className}>
          {label}
        </Button>
      </Radix.Trigger>
      <DialogContent close={() => setOpen(false)} {...content} />
    </Radix.Root>
  );
}
