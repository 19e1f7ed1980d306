import { expect, test } from 'vitest';
import { eventsOfType, type EventDraft } from '../../shared/trace/event.ts';
import { foldTrace } from '../../shared/trace/fold.ts';
import { textMessage, textOf } from '../../shared/trace/message.ts';
import { eventsAt, stepAt } from '../../shared/trace/playhead.ts';
import { numbered, timed } from '../../shared/trace/testing/events.ts';
import { marksOf } from '../../shared/debug/change-words.ts';
import { withChanges } from './changed-events.ts';

const step = 'call';
const result = (text: string, isError = false) => ({
  content: [{ type: 'text' as const, text }],
  isError,
});
const REQUESTED: EventDraft = {
  type: 'tool.requested',
  step,
  parent: null,
  callId: '1',
  name: 'look',
  argumentsText: '{"city":"Tokyo"}',
  arguments: { city: 'Tokyo' },
  tool: null,
  violations: [],
};
const ended = (text: string): EventDraft<'tool.ended'> => ({
  type: 'tool.ended',
  step,
  status: 'ok',
  failure: null,
  result: result(text),
  message: textMessage('user', `Observation: ${text}`),
});
const gives = (text: string, isError = false): EventDraft => ({
  type: 'step.changed',
  step,
  change: { kind: 'result', result: result(text, isError), failure: null },
});

/** What the summary and the events say at the time of the event at `index`. */
function shownAt(drafts: EventDraft[], index: number) {
  const events = numbered(timed(drafts));
  const { at } = events[index];
  const state = stepAt(foldTrace(events).steps[0], at)!;
  const [end] = eventsOfType(withChanges(eventsAt(events, at)), 'tool.ended');
  return [
    state.label,
    state.outcome,
    state.status,
    end && textOf(end.message.parts),
    marksOf(state),
  ];
}

test('each change shows from its own moment on', () => {
  const change = { kind: 'arguments', arguments: { city: 'Oslo' } } as const;
  const drafts: EventDraft[] = [
    REQUESTED,
    { type: 'step.changed', step, change },
    ended('Rain'),
    gives('Down', true),
  ];
  const marks = ['Arguments changed by the user', 'Result changed by the user'];
  expect(drafts.map((_, index) => shownAt(drafts, index))).toEqual([
    ['look(Tokyo)', null, 'running', undefined, []],
    ['look(Oslo)', null, 'running', undefined, [marks[0]]],
    ['look(Oslo)', 'Rain', 'ok', 'Observation: Rain', [marks[0]]],
    ['look(Oslo)', 'Down', 'error', 'Down', marks],
  ]);
});

test('a result given before the call keeps the wording that the model got', () => {
  expect(shownAt([REQUESTED, gives('Snow'), { ...ended('Snow'), source: 'user' }], 2)).toEqual([
    'look(Tokyo)',
    'Snow',
    'ok',
    'Observation: Snow',
    ['Result given by the user'],
  ]);
});
