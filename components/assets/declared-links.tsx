import type { ListedDeclaration } from '@/lib/features/assets/list-declared';
import type { View } from '@/lib/view/view';
import { SetInFile } from '../set-in-file';
import { ApiButton } from '../ui/api-button';
import { Time } from '../ui/time';

function describe({ pipeline, step, role, asset }: ListedDeclaration): string {
  const subject = step ? `${step} in ${pipeline}` : pipeline;
  if (!asset) return `${subject} catches up by itself`;
  return `${subject} ${asset.kind === 'pipeline' ? 'is fed by' : role} ${asset.name}`;
}

export const DeclaredLinks = ({
  view,
  links,
  canDecide,
}: {
  view: View;
  links: ListedDeclaration[];
  canDecide: boolean;
}) =>
  links.length > 0 && (
    <ul aria-label="Declared links">
      {links.map((link) => (
        <li key={link.id} className="flex items-center gap-3 border-t px-4 py-2">
          <div className="min-w-0 flex-1 wrap-anywhere">
            {describe(link)}.
            <div className="text-xs text-muted">
              Declared by {link.declaredBy}, <Time at={link.at} view={view} />
            </div>
          </div>
          {link.inConfigFile && <SetInFile />}
          {canDecide && !link.inConfigFile && (
            <ApiButton
              look="quiet"
              method="DELETE"
              url={`/api/v1/links/${link.id}`}
              aria-label={`Remove: ${describe(link)}`}
              done="Removed. The runs of this pipeline are being checked again."
            >
              Remove
            </ApiButton>
          )}
        </li>
      ))}
    </ul>
  );
