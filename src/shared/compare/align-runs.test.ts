import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { JsonObject } from '../json.ts';
import type { Decision } from '../trace/decision.ts';
import type { EventDraft } from '../trace/event.ts';
import { foldTrace } from '../trace/fold.ts';
import { textMessage } from '../trace/message.ts';
import { numbered, timed } from '../trace/testing/events.ts';
import { alignRuns, partingOf, turnsOf } from './align-runs.ts';

type Call = [name: string, values?: JsonObject, result?: string];
/** An answer, some calls, or null for a reply that has not come. */
type Reply = string | Call[] | null;

function replyEvents(reply: Reply, step: string): EventDraft[] {
  const started: EventDraft = { type: 'model.started', step, model: 'm', format: 'tools' };
  if (reply === null) return [started];
  const made = typeof reply === 'string' ? [] : reply;
  const calls = made.map(([name, values = {}]) => ({
    callId: name,
    name,
    arguments: values,
    argumentsText: JSON.stringify(values),
  }));
  const base = { notes: [], spans: [], keptText: '' };
  const decision: Decision =
    typeof reply === 'string'
      ? { kind: 'final', text: reply, ...base }
      : { kind: 'calls', text: '', calls, ...base };
  const message = textMessage('assistant', '');
  return [
    started,
    { type: 'model.ended', step, message, decision, finishReason: null, usage: null },
    ...calls.flatMap((call, index): EventDraft[] => {
      const id = `${step}.${index}`;
      const text = made[index]?.[2] ?? 'ok';
      const result = { content: [{ type: 'text' as const, text }], isError: false };
      return [
        { type: 'tool.requested', step: id, parent: step, ...call, tool: null, violations: [] },
        { type: 'tool.ended', step: id, status: 'ok', failure: null, result, message },
      ];
    }),
  ];
}

function run(...turns: Reply[][]) {
  const drafts = turns.flatMap((replies, turn): EventDraft[] => [
    { type: 'user.message', step: `u${turn}`, message: textMessage('user', `Message ${turn}`) },
    ...replies.flatMap((reply, index) => replyEvents(reply, `m${turn}.${index}`)),
  ]);
  const events = numbered(timed(drafts));
  return turnsOf(foldTrace(events).steps, events);
}

const rows = (...runs: Parameters<typeof alignRuns>) =>
  alignRuns(...runs).flatMap(({ pairs }) =>
    pairs.map(({ before, after, difference }) => [before?.number, after?.number, difference]),
  );

test('each kind of difference is told apart, and the runs part at the gravest', () => {
  const before = run([[['a', {}, 'one']], [['b', { n: 1 }]], [['c']], 'Yes']);
  const after = run([[['a', {}, 'two']], [['b', { n: 2 }]], [['d']], 'No']);
  expect(rows(before, after).map((row) => row[2])).toEqual([
    'results',
    'arguments',
    'tools',
    'answer',
  ]);
  expect(partingOf(alignRuns(before, after))?.after?.number).toBe(3);
});

test('the order of keys and of parallel calls is no difference', () => {
  const before = run([[['a', { x: 1, y: { p: 1, q: 2 } }], ['b']]]);
  const after = run([[['b'], ['a', { y: { q: 2, p: 1 }, x: 1 }]]]);
  expect(partingOf(alignRuns(before, after))).toBeUndefined();
});

test('an extra call does not shift those after it', () => {
  expect(rows(run([[['search']], [['weather']], 'Yes']), run([[['weather']], 'Yes']))).toEqual([
    [1, undefined, 'tools'],
    [2, 1, 'none'],
    [3, 2, 'none'],
  ]);
});

test('what has not happened yet is not a difference', () => {
  const before = run([[['a']], 'Yes'], ['Bye']);
  expect(partingOf(alignRuns(before, run([null]), true))).toBeUndefined();
  expect(rows(before, run([[['a']], 'Yes'])).at(-1)).toEqual([3, undefined, 'pending']);
});

test('every call of both runs appears once, in order', async () => {
  const replies = fc.array(fc.constantFrom<Reply>('Yes', [['a']], [['b']], [['a'], ['b']]));
  const numbers = (list: Reply[]) => list.map((_, index) => index + 1);
  await fc.assert(
    fc.asyncProperty(replies, replies, async (before, after) => {
      const aligned = rows(run(before), run(after));
      expect(aligned.flatMap(([number]) => number ?? [])).toEqual(numbers(before));
      expect(aligned.flatMap(([, number]) => number ?? [])).toEqual(numbers(after));
    }),
    { seed: 1, numRuns: 60 },
  );
});
