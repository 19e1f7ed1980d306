import { expect, test } from 'vitest';
import type { Violation } from '../../shared/trace/tool.ts';
import { entriesOf, ownViolations } from './json-entries.ts';

const at = (...path: Violation['path']): Violation => ({ path, keyword: 'type', message: 'wrong' });

test('a violation goes to the member that its path starts with', () => {
  expect(entriesOf({ a: 1, b: [2] }, [at('b', 0), at()])).toEqual([
    { key: 'a', value: 1, violations: [] },
    { key: 'b', value: [2], violations: [at(0)] },
  ]);
  expect(entriesOf(['x', 'y'], [at(1)]).map(({ violations }) => violations)).toEqual([[], [at()]]);
});

test('a missing property gets one entry, even with a name that every object inherits', () => {
  expect(entriesOf({}, [at('constructor'), at('constructor')])).toEqual([
    { key: 'constructor', value: undefined, violations: [at(), at()] },
  ]);
});

test('a path that goes past a leaf is shown on the leaf', () => {
  expect(ownViolations('text', [at('deeper')])).toEqual([at('deeper')]);
  expect(ownViolations({}, [at('deeper'), at()])).toEqual([at()]);
});
