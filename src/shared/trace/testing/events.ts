import type { EventDraft, Recorded, TraceEvent } from '../event.ts';
import { textMessage, type Message } from '../message.ts';

/** One event every 10 ms from 1,000. */
export function timed(drafts: readonly EventDraft[], startAt = 1000): TraceEvent[] {
  return drafts.map((draft, index) => ({ ...draft, at: startAt + index * 10 }));
}

export function numbered(events: readonly TraceEvent[]): Recorded[] {
  return events.map((event, index) => ({ ...event, seq: index + 1 }));
}

export const RUN_STARTED: EventDraft = {
  type: 'run.started',
  agent: { model: { api: 'builtin' } },
  template: null,
  approve: 'safe',
};

/** A question and its answer, as one run. */
export function exchange(question: string, answer: string, earlier: Message[] = []): EventDraft[] {
  const message = textMessage('user', question);
  const context = [...earlier, message];
  const step = `model-${earlier.length}`;
  return [
    RUN_STARTED,
    { type: 'user.message', step: `user-${earlier.length}`, message },
    { type: 'model.started', step, model: 'm', format: 'tools' },
    { type: 'model.context', step, context, tools: [], seenBefore: earlier.length },
    {
      type: 'http.request',
      step,
      attempt: 1,
      url: 'u',
      headers: {},
      body: JSON.stringify({ messages: context }),
    },
    { type: 'model.delta', step, channel: 'text', text: answer },
    {
      type: 'model.ended',
      step,
      message: textMessage('assistant', answer),
      decision: { kind: 'final', text: answer, keptText: answer, notes: [], spans: [] },
      finishReason: 'stop',
      usage: { inputTokens: 7, outputTokens: 3 },
    },
    { type: 'run.ended', status: 'ok', answer, problem: null },
  ];
}

/** Seeded text that compresses no better than prose does. */
export function words(seed: number, count: number): string {
  let state = seed + 1;
  return Array.from({ length: count }, () => {
    state = (state * 48_271) % 2_147_483_647;
    return (state % 60_000).toString(36);
  }).join(' ');
}
