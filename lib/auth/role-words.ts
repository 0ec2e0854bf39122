import type { Role } from './rights';

/** What a role allows someone who is limited to some workspaces. */
export const LIMITED_WORDS: Partial<Record<Role, string>> = {
  viewer: 'Reads these workspaces and changes nothing.',
  operator:
    'Works on the incidents of these workspaces and reruns their pipelines, but edits no runbook and imports no file.',
};

export const ROLE_WORDS: Record<Role, { label: string; may: string }> = {
  viewer: { label: 'Viewer', may: 'Reads everything and changes nothing.' },
  operator: { label: 'Operator', may: 'Works on incidents, edits runbooks and imports files.' },
  admin: { label: 'Admin', may: 'Does all that an operator does, and manages sources, people and settings.' },
  ingest: { label: 'Ingest', may: 'Logs failures for one workspace, and reads nothing.' },
  gate: { label: 'Gate', may: 'Asks whether named tables and reports are complete, and nothing else.' },
};
