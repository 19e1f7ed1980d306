import { expect, test } from 'vitest';
import { eventsOfType, type EventDraft } from '../../shared/trace/event.ts';
import { foldTrace } from '../../shared/trace/fold.ts';
import { textMessage } from '../../shared/trace/message.ts';
import { holdsStep, transcriptOf } from './transcript.ts';

function rowsOf(...drafts: EventDraft[]) {
  const events = drafts.map((draft, index) => ({ ...draft, at: index, seq: index + 1 }));
  return transcriptOf(foldTrace(events).steps, eventsOfType(events, 'run.started', 'run.ended'));
}

const start = (system: string): EventDraft => ({
  type: 'run.started',
  agent: { model: { api: 'builtin' }, system },
  template: null,
  approve: 'safe',
});
const end = (status: 'ok' | 'cancelled'): EventDraft => ({
  type: 'run.ended',
  status,
  answer: null,
  problem: null,
});
const user = (step: string): EventDraft => ({
  type: 'user.message',
  step,
  message: textMessage('user', 'Hi'),
});
const call = (step: string): EventDraft => ({
  type: 'tool.requested',
  step,
  parent: null,
  callId: step,
  name: 'save',
  argumentsText: '{}',
  arguments: {},
  tool: null,
  violations: [],
});
const ask = (step: string, parent: string): EventDraft => ({
  type: 'approval.requested',
  step,
  parent,
  name: 'save',
  reason: 'not-read-only',
  destructive: false,
});

test('the system prompt shows when it changes, and a run ending only when it went wrong', () => {
  const rows = rowsOf(
    start('A'),
    user('1'),
    end('ok'),
    start('A'),
    user('2'),
    end('cancelled'),
    start('B'),
    user('3'),
  );
  expect(rows.map(({ kind }) => kind)).toEqual([
    'system',
    'step',
    'step',
    'stop',
    'system',
    'step',
  ]);
});

test('an approval joins its own call among parallel ones, or stands alone without it', () => {
  const rows = rowsOf(call('a'), call('b'), ask('ask', 'a'), ask('stray', 'gone'));
  expect(rows.map((row) => holdsStep(row, 'ask'))).toEqual([true, false, false]);
  expect(rows.map((row) => holdsStep(row, 'stray'))).toEqual([false, false, true]);
});
