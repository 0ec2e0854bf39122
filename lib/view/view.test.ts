import { expect, test, vi } from 'vitest';
import { perView } from './view';

test('under test, no part of an answer can be changed', async () => {
  const make = () => ({ rows: [{ at: new Date(0) }], byId: new Map([['a', { tags: new Set(['x']) }]]) });
  const answer = await perView(async () => make())({ answers: new Map() });
  for (const change of [
    () => (answer.rows = []),
    () => answer.rows.pop(),
    () => answer.rows[0].at.setUTCHours(1),
    () => answer.byId.delete('a'),
    () => answer.byId.get('a').tags.add('y'),
  ])
    expect(change).toThrow(TypeError);
  expect(answer).toEqual(make());
});

test('an answer is worked out once for each view and question', async () => {
  const work = vi.fn(async (_, n) => 2 * n);
  const [double, view] = [perView(work), { answers: new Map() }];
  expect([await double(view, 1), await double(view, 1), await double(view, 2)]).toEqual([2, 2, 4]);
  expect(work).toHaveBeenCalledTimes(2);
  await double({ answers: new Map() }, 1);
  expect(work).toHaveBeenCalledTimes(3);
});
