import { page } from '@/app/_server/page';
import { PageHeader } from '@/components/ui/page-header';

export default page('read', async () => <PageHeader title="Triage" />);
