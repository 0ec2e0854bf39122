import { FlaskConical } from 'lucide-react';
import { ApiButton } from '../ui/api-button';
import { Badge } from '../ui/badge';

export const DemoMark = ({ canLeave }: { canLeave: boolean }) => (
  <span className="flex items-center gap-2">
    <Badge tone="warning" icon={FlaskConical}>
      Demo: made-up data
    </Badge>
    {canLeave && (
      <ApiButton method="DELETE" url="/api/v1/demo" next="/">
        Leave the demo
      </ApiButton>
    )}
  </span>
);
