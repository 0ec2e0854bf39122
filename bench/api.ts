import { getApi, inTurn } from './http';
import { type Figure, atMost, percentile } from './report';
import { sampleAfterWrites } from './sample';
import { type Server, pickIds } from './server';

const [WARM_UP, SAMPLES] = [30, 40];

const CALLS: [label: string, targetMs: number, path: (runId: string) => string][] = [
  ['The 50 newest failed runs', 9, () => 'runs?verdict=failed&limit=50'],
  ['One run with its steps and advice', 7, (runId) => `runs/${runId}`],
  ['Runs per day by verdict, 30 days', 7, () => 'runs-per-day?days=30'],
  ['Failing activities, 30 days', 20, () => 'steps?days=30'],
  ['Timeouts, 30 days', 40, () => 'timeouts?days=30'],
  ['Retries, 30 days', 40, () => 'retries?days=30'],
];

export async function timeApi(server: Server): Promise<Figure[]> {
  const { runs } = await pickIds(server.db);
  const figures: Figure[] = [];
  for (const [label, targetMs, pathOf] of CALLS) {
    const times = await sampleAfterWrites(server, WARM_UP, SAMPLES, async (turn) => {
      const path = pathOf(inTurn(runs, turn));
      const { ms, text } = await getApi(server, path);
      if (text === '[]') throw new Error(`${path} is empty, so its time would mean nothing.`);
      return ms;
    });
    figures.push({
      table: 'API after a write, median',
      label,
      ...atMost(percentile(times, 0.5), targetMs, 'ms'),
    });
  }
  return figures;
}
