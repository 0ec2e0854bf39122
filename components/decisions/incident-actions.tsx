'use client';

import { useActions } from './use-actions';
import type { Target } from './use-decide';

export function IncidentActions({ target }: { target: Target }) {
  const { buttons, dialog } = useActions({ enabled: true, targets: [target], keyTargets: () => [target] });
  return (
    <div className="flex flex-wrap gap-2">
      {buttons}
      {dialog}
    </div>
  );
}
