import { expect, test } from 'vitest';
import { breakpointFor } from './breakpoint.ts';

test('a span or a sub-agent has no breakpoint, since its name is not that of a tool', () => {
  expect(breakpointFor({ kind: 'group', name: 'planner' })).toBeNull();
  expect(breakpointFor({ kind: 'tool', name: 'planner' })).toEqual({
    on: 'before-tool',
    enabled: true,
    tool: 'planner',
  });
});
