import { CircleMinus, CircleSlash, Clock, History, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Edge, Step } from '@/lib/rules/definitions/definition';
import type { Link } from '@/lib/rules/definitions/play-scope';
import type { StepState } from '@/lib/rules/diagnosis/step-rows';
import type { Tone } from '../ui/badge';
import { VERDICT_LOOKS } from '../verdict';

interface StateLook {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

export const STATE_LOOKS: Record<StepState, StateLook> = {
  succeeded: { ...VERDICT_LOOKS.clean, label: 'Succeeded' },
  failed: VERDICT_LOOKS.failed,
  retried: VERDICT_LOOKS.retried,
  running: VERDICT_LOOKS.running,
  cancelled: VERDICT_LOOKS.cancelled,
  unknown: VERDICT_LOOKS.unknown,
  skipped: { label: 'Skipped', tone: 'muted', icon: CircleMinus },
  inactive: { label: 'Inactive', tone: 'muted', icon: CircleSlash },
  kept: { label: 'Ran earlier', tone: 'muted', icon: History },
  waiting: { label: 'Not started', tone: 'muted', icon: Clock },
  'no-row': { ...VERDICT_LOOKS.unchecked, label: 'No record' },
};

const TYPE_NAMES: [RegExp, string][] = [
  [/StoredProcedure$/, 'Stored procedure'],
  [/Notebook$/, 'Notebook'],
  [/^PBISemanticModelRefresh$/, 'Model refresh'],
  [/^(Execute|Invoke)Pipeline$/, 'Pipeline'],
];

/** A type as the portal names it, where the JSON's name is too long for a card. */
export const typeName = ({ type }: Step) =>
  TYPE_NAMES.find(([pattern]) => pattern.test(type))?.[1] ?? type.replace(/(?<=\w)Activity$/, '');

export const HIDES_FAILURE: StateLook = {
  ...VERDICT_LOOKS.swallowed,
  label: 'Succeeded, but hides a failure',
};

/** How one step is drawn. */
export interface StepLook extends StateLook {
  /** Shown after its type. */
  detail?: ReactNode;
  faint?: boolean;
  /** A word on its top edge. */
  tag?: { text: string; tone: Tone };
  link?: { href: string; label: string };
  /** Makes the step a switch. */
  toggle?: { label: string; on: boolean; flip(): void };
}

export interface GraphProps {
  label: string;
  steps: Step[];
  lookOf(step: Step): StepLook;
  /** Whether the run went along an edge. */
  followed(link: Link): boolean;
  hiddenBy: Link | null;
  /** Containers that start open. */
  open: string[];
  /** The step to keep in sight when not all fit. */
  focus?: string;
}

export function toneOfEdge({ conditions }: Edge): Tone {
  if (conditions.includes('Completed') || (conditions.includes('Succeeded') && conditions.includes('Failed')))
    return 'accent';
  return conditions.includes('Failed') ? 'failed' : conditions.includes('Succeeded') ? 'clean' : 'muted';
}
