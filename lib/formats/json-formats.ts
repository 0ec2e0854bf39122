import { activityRuns } from './activity-runs';
import { definitions } from './definitions';
import { itemJobEvents } from './item-job-events';
import { jobInstances } from './job-instances';
import { logAnalyticsActivities, logAnalyticsRuns } from './log-analytics';
import { pipelineList } from './pipeline-list';
import { pipelineRuns } from './pipeline-runs';

/** These also come as tables. */
export const RUN_FORMATS = [
  activityRuns,
  pipelineRuns,
  jobInstances,
  logAnalyticsActivities,
  logAnalyticsRuns,
  itemJobEvents,
];

export const JSON_FORMATS = [...RUN_FORMATS, pipelineList, definitions];
