import { expect, test } from 'vitest';
import { loadTokenCounter } from '../../shared/agent/token-count.ts';
import { COMPARED_EVENT_TYPES } from '../../shared/compare/read-run.ts';
import { eventsOfType } from '../../shared/trace/event.ts';
import { words } from '../../shared/trace/testing/events.ts';
import { runAgent, weatherIn } from '../agent/testing/run-agent.ts';
import { createTokenCounter } from './token-counter.ts';

test('the events of one read hold each message and tool list once', async () => {
  const { store, id } = await runAgent([{ calls: [weatherIn('Oslo')] }, 'Rain.'], {
    system: words(1, 200),
  });
  const shared = await store.events(id, { types: COMPARED_EVENT_TYPES });
  const [first, second] = eventsOfType(shared, 'model.context');
  expect(second?.context).toHaveLength(4);
  expect(second?.context[0]).toBe(first?.context[0]);
  expect(second?.tools).toBe(first?.tools);
});

test('a long text counts as it would whole, and one endless word does not hang', async () => {
  const [count, countWhole] = [createTokenCounter(), await loadTokenCounter()];
  const text = `${words(2, 3000)} <|endoftext|>`;
  expect(await count(text)).toBe(countWhole(text));
  expect(await count('a'.repeat(1_000_000))).toBe(500 * countWhole('a'.repeat(2000)));
});
