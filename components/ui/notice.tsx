import { CircleCheck, CircleX, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

const TONES = {
  info: { Icon: Info, style: 'border-accent/25 bg-accent/6 [&>svg]:text-accent' },
  clean: { Icon: CircleCheck, style: 'border-clean/30 bg-clean/8 [&>svg]:text-clean' },
  warning: { Icon: TriangleAlert, style: 'border-warning/35 bg-warning/8 [&>svg]:text-warning' },
  failed: { Icon: CircleX, style: 'border-failed/30 bg-failed/8 [&>svg]:text-failed' },
};

export function Notice({ tone = 'info', children }: { tone?: keyof typeof TONES; children: ReactNode }) {
  const { Icon, style } = TONES[tone];
  return (
    <div
      role={tone === 'failed' ? 'alert' : 'status'}
      className={`flex gap-2.5 rounded-lg border px-3 py-2.5 ${style}`}
    >
      <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
    </div>
  );
}
