import type { ReactNode } from 'react';
import { Badge } from './ui/badge';

/** Stands where the buttons that change a thing would be. */
export const SetInFile = () => <Badge>Set in the config file</Badge>;

/** Shows a form's values, and lets nobody change them while the config file sets them. */
export const LockedIfInFile = ({ isInFile, children }: { isInFile: boolean; children: ReactNode }) => (
  <fieldset disabled={isInFile} className="min-w-0">
    {children}
  </fieldset>
);
