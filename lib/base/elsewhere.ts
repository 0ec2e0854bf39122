/** All that is said of what lies outside someone's workspaces. They are written into SQL, so none may hold a quote. */
export const ELSEWHERE = {
  pipeline: 'a pipeline in another workspace',
  job: 'a job in another workspace',
  step: 'an activity in another workspace',
  data: 'data in another workspace',
  error: 'The error is in a workspace that you cannot see.',
};
