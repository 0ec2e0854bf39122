import { BellOff, Check, Eye, MessageSquare, RotateCcw, ShieldCheck, UserRound } from 'lucide-react';
import { Suspense, lazy, useState } from 'react';
import { toast } from 'sonner';
import { Button } from '../ui/button';
import { useKeys } from '../use-keys';
import type { Question } from './decision-dialog';
import { type Target, useDecide } from './use-decide';

const DecisionDialog = lazy(() => import('./decision-dialog'));

const isOpen = ({ state }: Target) => state === 'open';
const isDecided = ({ state }: Target) => ['snoozed', 'resolved', 'accepted'].includes(state);
const always = () => true;

export const ACTIONS = [
  {
    choice: 'resolved',
    label: 'Resolve',
    key: 'e',
    icon: Check,
    suits: ({ state }: Target) => state !== 'resolved',
  },
  { choice: 'acknowledged', label: 'Acknowledge', key: 'a', icon: Eye, suits: isOpen },
  { choice: 'assigned', label: 'Assign', key: 'm', icon: UserRound, suits: always },
  { choice: 'snoozed', label: 'Snooze', key: 's', icon: BellOff, suits: isOpen },
  { choice: 'accepted', label: 'Accept as intended', key: 'i', icon: ShieldCheck, suits: always },
  { choice: 'note', label: 'Add note', key: 'n', icon: MessageSquare, suits: always },
  { choice: 'open', label: 'Reopen', key: 'o', icon: RotateCcw, suits: isDecided },
] as const;
type Action = (typeof ACTIONS)[number];

interface Options {
  enabled: boolean;
  /** What the buttons act on. */
  targets: Target[];
  /** What a key acts on. */
  keyTargets(): Target[];
  /** Called once a decision is on its way. */
  onDecide?(targets: Target[]): void;
}

/** The buttons, keys and dialogs for deciding on incidents. */
export function useActions({ enabled, targets, keyTargets, onDecide }: Options) {
  const { pending, decide: send, undo } = useDecide();
  const [asked, ask] = useState<{ question: Question; targets: Target[] } | null>(null);
  const decide: typeof send = (chosen, ...rest) => {
    onDecide?.(chosen);
    return send(chosen, ...rest);
  };

  function act({ choice, suits }: Action, candidates: Target[]) {
    const chosen = candidates.filter(suits);
    if (!chosen.length) return;
    if (choice === 'resolved' || choice === 'acknowledged' || choice === 'open')
      decide(chosen, choice).catch(({ message }: Error) => toast.error(message));
    else ask({ question: choice, targets: chosen });
  }

  useKeys(
    enabled
      ? {
          z: undo,
          ...Object.fromEntries(ACTIONS.map((action) => [action.key, () => act(action, keyTargets())])),
        }
      : {},
  );

  const buttons = ACTIONS.filter(({ suits }) => enabled && targets.some(suits)).map((action) => (
    <Button
      key={action.key}
      aria-keyshortcuts={action.key}
      title={`Key: ${action.key}`}
      onClick={() => act(action, targets)}
    >
      <action.icon aria-hidden /> {action.label}
    </Button>
  ));
  const dialog = asked && (
    <Suspense>
      <DecisionDialog {...asked} decide={decide} onClose={() => ask(null)} />
    </Suspense>
  );
  return { pending, buttons, dialog };
}
