import { readConfig } from '@/lib/config';
import { migrate } from '@/lib/db/migrate';

await migrate(readConfig(), process.argv[2]);
