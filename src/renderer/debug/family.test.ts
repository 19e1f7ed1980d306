import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { underParents } from './family.ts';

const trace = (id: string, parent?: string) => ({
  id,
  fork: parent === undefined ? undefined : { parent, step: 's', lastSeq: 1 },
});

test('a family stands where its newest trace did, and an orphan is a root', () => {
  const newestFirst = [
    trace('grandchild', 'first'),
    trace('other'),
    trace('orphan', 'deleted'),
    trace('second', 'parent'),
    trace('first', 'parent'),
    trace('parent'),
  ];
  expect(underParents(newestFirst).map((row) => '-'.repeat(row.depth) + row.trace.id)).toEqual([
    'parent',
    '-first',
    '--grandchild',
    '-second',
    'other',
    'orphan',
  ]);
});

test('every trace is listed once, whoever it names as its parent', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(9)), { maxLength: 8 }), (parents) => {
      const traces = parents.map((parent, index) => trace(`${index}`, parent?.toString()));
      const listed = underParents(traces).map((row) => row.trace.id);
      expect(listed.toSorted()).toEqual(traces.map(({ id }) => id));
    }),
    { seed: 1 },
  );
});
