import { expect, test } from 'vitest';
import type { EventOf } from '../../shared/trace/event.ts';
import { streamedReply } from './streamed-reply.ts';

type Delta = EventOf<'model.delta'>;

const delta = (channel: Delta['channel'], text: string): Delta => ({
  type: 'model.delta',
  at: 0,
  step: 's',
  channel,
  text,
});
const retry = {
  type: 'step.retried',
  at: 0,
  step: 's',
  attempt: 1,
  reason: '',
  waitMs: 0,
} as const;

test('joins each channel in order', () => {
  const events = [
    delta('reasoning', 'Hm'),
    delta('text', 'A'),
    delta('call', '{'),
    delta('text', 'B'),
  ];
  expect(streamedReply(events)).toEqual({ text: 'AB', reasoning: 'Hm', call: '{' });
});

test('a retry voids what came before it', () => {
  const events = [delta('reasoning', '1'), retry, delta('text', '2'), retry, delta('text', '3')];
  expect(streamedReply(events)).toEqual({ text: '3', reasoning: '', call: '' });
});
