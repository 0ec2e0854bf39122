import type { Reader, Row } from '@/lib/db';
import { loadAllRows } from '@/lib/db/query';
import type { Pipeline } from '@/lib/rules/diagnosis/identity';

export type StoredPipeline = Pipeline & Pick<Row.Pipeline, 'mergedIntoId'>;

export const loadPipelines = (db: Reader) => loadAllRows(db, 'Pipeline') as Promise<StoredPipeline[]>;
