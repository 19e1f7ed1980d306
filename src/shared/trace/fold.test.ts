import { expect, test } from 'vitest';
import type { EventDraft } from './event.ts';
import { foldTrace } from './fold.ts';
import { stepAt } from './playhead.ts';
import { exchange, numbered, RUN_STARTED, timed } from './testing/events.ts';

const fold = (drafts: EventDraft[]) => foldTrace(numbered(timed(drafts)));
const result = { content: [{ type: 'text' as const, text: 'No such city' }], isError: true };

const CALL: EventDraft[] = [
  RUN_STARTED,
  {
    type: 'tool.requested',
    step: 't',
    parent: null,
    callId: '',
    name: 'get_weather',
    argumentsText: '',
    arguments: { city: 'Tokyo', days: [1] },
    tool: null,
    violations: [],
  },
  {
    type: 'approval.requested',
    step: 'a',
    parent: 't',
    name: 'get_weather',
    reason: 'not-read-only',
    destructive: false,
  },
  { type: 'approval.answered', step: 'a', answer: 'once', by: 'user' },
  { type: 'tool.started', step: 't', attempt: 1 },
  { type: 'tool.progress', step: 't', progress: 1, total: 4, text: 'Begun' },
  {
    type: 'tool.ended',
    step: 't',
    status: 'error',
    failure: 'tool-error',
    result,
    message: { role: 'tool', parts: [] },
  },
];

test('folds a tool call and its approval', () => {
  const { steps, totals } = fold(CALL);
  expect(steps).toMatchObject([
    {
      label: 'get_weather(Tokyo, [1])',
      status: 'error',
      outcome: 'No such city',
      startedAt: 1010,
      activeAt: 1040,
      endedAt: 1060,
      progress: [{ at: 1050, fraction: 0.25 }],
      findings: [{ code: 'tool-error', step: 't' }],
    },
    { kind: 'approval', parent: 't', status: 'ok', outcome: 'Allowed once' },
  ]);
  expect(totals).toMatchObject({
    status: 'running',
    steps: 2,
    toolCalls: 1,
    errors: 1,
    tokens: null,
  });
  expect(fold(CALL.slice(0, 3)).totals.status).toBe('paused');
});

test.each([
  ['a tool call', CALL],
  ['a model call', exchange('Hi', 'Hello')],
])('%s at the playhead is what the live view showed then', (_name, drafts) => {
  const events = numbered(timed(drafts));
  const shown = (steps: (object | null)[]) =>
    steps.filter(Boolean).map((step) => ({ ...step, lastSeq: 0 }));
  for (const [index, { at }] of events.entries()) {
    const played = foldTrace(events).steps.map((step) => stepAt(step, at));
    expect(shown(played)).toEqual(shown(foldTrace(events.slice(0, index + 1)).steps));
  }
});

test('events that come twice count once', () => {
  const { steps, totals } = fold([...CALL, ...CALL.slice(1)]);
  expect(steps[0]).toMatchObject({ endedAt: 1060, findings: [{ code: 'tool-error' }] });
  expect(totals).toMatchObject({ steps: 2, errors: 1, openApprovals: 0 });
});

test('the time between two messages is not run time', () => {
  const first = timed(exchange('Hi', 'Hello'));
  const log = timed(
    [{ type: 'server.log', step: null, server: 's', stream: 'stderr', text: 'bye' }],
    50_000,
  );
  const second = timed(exchange('More', 'Yes', [{ role: 'user', parts: [] }]), 90_000);
  expect(foldTrace(numbered([...first, ...log, ...second])).totals).toMatchObject({
    status: 'ok',
    durationMs: 140,
    tokens: 20,
    modelCalls: 2,
  });
});

test('unknown times stay unknown', () => {
  const { steps, totals } = foldTrace(
    numbered(exchange('Hi', 'Hello').map((draft) => ({ ...draft, at: null }))),
  );
  expect(steps[1]).toMatchObject({ status: 'ok', startedAt: null, activeAt: null, endedAt: null });
  expect(totals).toMatchObject({ startedAt: null, endedAt: null });
});

test('a flood of progress keeps a step small, and keeps the latest note', () => {
  const notes = Array.from({ length: 5000 }, (_, progress): EventDraft => ({
    type: 'tool.progress',
    step: 't',
    progress,
    total: null,
    text: `n${progress}`,
  }));
  const { progress } = fold([...CALL.slice(0, 2), ...notes]).steps[0]!;
  expect(progress.length).toBeLessThanOrEqual(100);
  expect(progress.at(-1)?.text).toBe('n4999');
});
