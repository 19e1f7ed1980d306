import { expect, test } from 'vitest';
import { interventionsOf, withTyped, type Draft } from './draft.ts';

const typed: Draft = [{ kind: 'arguments', step: 'a', text: '{"__proto__": 1}' }];

test('arguments are sent as the object that was typed', () => {
  expect(JSON.stringify(interventionsOf(typed))).toBe(
    '[{"kind":"arguments","step":"a","arguments":{"__proto__":1}}]',
  );
});

test.each(['{"city": ', '[1]', 'null', ''])('arguments of %j are refused', (text) => {
  expect(() => interventionsOf([{ kind: 'arguments', step: 'a', text }])).toThrow(/JSON/);
});

test('a call has one outcome, which takes the place of its arguments while it is chosen', () => {
  const given = withTyped(typed, { kind: 'result', step: 'a', text: 'Rain', isError: false });
  const timedOut = withTyped(given, { kind: 'timeout', step: 'a' });
  expect(interventionsOf(timedOut)).toEqual([{ kind: 'timeout', step: 'a' }]);
  expect(withTyped(timedOut, { kind: 'timeout', step: 'a' }, true)).toEqual(typed);
});
