import { expect, test } from 'vitest';
import { judge, markdownTable } from './results.ts';

const report = (toolCalls: object[], findings: object[] = []) => ({
  id: 'abc',
  status: 'ok',
  durationMs: 1600,
  toolCalls,
  findings,
});

test.each([
  ['not called', []],
  ['not called', [{ name: 'search_web', status: 'ok' }]],
  [
    'failed',
    [
      { name: 'search_web', status: 'ok' },
      { name: 'get_weather', status: 'error' },
    ],
  ],
  [
    'succeeded',
    [
      { name: 'get_weather', status: 'error' },
      { name: 'get_weather', status: 'ok' },
    ],
  ],
])('the expected tool is "%s" after %j', (outcome, calls) => {
  expect(judge(report(calls), ['get_weather'])['Expected tool']).toBe(outcome);
});

test('the table names each kind of finding once', () => {
  const findings = [{ code: 'cut-off' }, { code: 'cut-off' }];
  expect(markdownTable([judge(report([], findings), [])]).split('\n')).toEqual([
    '| Expected tool | Calls | Findings | Status | Seconds | Trace |',
    '| ------------- | ----- | -------- | ------ | ------- | ----- |',
    '| not called    | none  | cut-off  | ok     | 2       | abc   |',
    '',
  ]);
});
