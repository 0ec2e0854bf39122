import { expect, test } from 'vitest';
import { expression, fail, known, logger, teams, work } from '@/test/definitions';
import { Baseline, markNewFindings } from './baseline';
import { lintPipeline } from './lint';

const lint = (steps) => ({
  pipelines: [{ name: 'p', file: 'p.json', findings: lintPipeline(known(steps), []) }],
});

const isNew = (rule, step, before, after) =>
  markNewFindings(lint(after), Baseline.parse(lint(before)), String).pipelines[0].findings.find(
    (one) => one.rule === rule && one.step === step,
  ).isNew;

const logged = [work('A'), logger('Log', { A: 'Failed' })];
const told = [...logged, teams('Tell', { Log: 'Succeeded' })];
const readErrors = (...names) => [
  ...[work('A'), work('B')],
  teams(
    'Tell',
    { A: 'Completed', B: 'Completed' },
    { text: expression(names.map((name) => `@{activity('${name}').error.message}`).join()) },
  ),
];
const throwCode = (errorCode) => [{ ...fail('Stop'), typeProperties: { errorCode, message: 'no' } }];

test.each([
  ['swallows-failure', 'A', told, logged],
  ['catch-chain-breaks', 'Log', told, [...told, fail('Stop', { Tell: 'Succeeded' })]],
  ['error-may-be-absent', 'Tell', readErrors('A'), readErrors('A', 'B')],
  ['code-without-runbook', 'Stop', throwCode('E1'), throwCode('E2')],
])('a known %s is new once it puts more at stake', (rule, step, before, after) => {
  expect([isNew(rule, step, before, after), isNew(rule, step, after, after)]).toEqual([true, false]);
});

test('adding a notifier to a known swallowed failure is nothing new', () =>
  expect(isNew('swallows-failure', 'A', logged, told)).toBe(false));
