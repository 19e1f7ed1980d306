import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { textMessage, type Message } from '../../shared/trace/message.ts';
import { RepeatedLists } from './repeated-lists.ts';

const MESSAGES = ['a', 'b', 'c', 'd'].map((text) => textMessage('user', text));
const ENDED: TraceEvent = { type: 'run.ended', at: 1, status: 'ok', answer: null, problem: null };

function seeing(context: Message[]): TraceEvent {
  return { type: 'model.context', at: 1, step: 's', context, tools: [], seenBefore: 0 };
}

test('only what is new in a history is sent', () => {
  const sender = new RepeatedLists();
  sender.shorten('ab', [seeing(MESSAGES.slice(0, 3))]);
  expect(sender.shorten('ab', [seeing(MESSAGES)])).toMatchObject([
    { context: [null, null, null, MESSAGES[3]] },
  ]);
});

test('any histories arrive as they were, also from traces that share a slot', () => {
  const history = fc.array(fc.constantFrom(...MESSAGES), { maxLength: 4 });
  const events = fc.array(fc.oneof(history.map(seeing), fc.constant(ENDED)), { maxLength: 4 });
  const append = fc.tuple(fc.constantFrom('0001', '0011', '0002', 'named'), events);
  fc.assert(
    fc.property(fc.array(append), (appends) => {
      const [sender, receiver] = [new RepeatedLists(), new RepeatedLists()];
      for (const [id, sent] of appends) {
        expect(receiver.restore(id, structuredClone(sender.shorten(id, sent)))).toEqual(sent);
      }
    }),
    { seed: 1 },
  );
});
