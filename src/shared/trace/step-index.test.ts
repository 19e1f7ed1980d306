import { expect, test } from 'vitest';
import { foldTrace } from './fold.ts';
import { ordinalOf, perSteps, stepById, withChangedSteps } from './step-index.ts';
import { exchange, numbered, timed } from './testing/events.ts';
import { textMessage } from './message.ts';

const events = numbered(
  timed([...exchange('One?', 'One.'), ...exchange('Two?', 'Two.', [textMessage('user', 'One?')])]),
);
const stepsAfter = (count: number) => foldTrace(events.slice(0, count)).steps;
const whole = stepsAfter(events.length);

test('changes that arrive in any batches give the steps of the whole trace', () => {
  for (let split = 0; split <= events.length; split++) {
    const known = withChangedSteps([], stepsAfter(split));
    const changed = whole.filter(({ lastSeq }) => lastSeq > split).toReversed();
    const grown = withChangedSteps(known, changed);
    expect(grown).toEqual(whole);
    expect(ordinalOf(grown, 'model-1')).toBe(2);
    // The earlier list shares the index, and must not see what came after it.
    expect(stepById(known, 'model-1')).toBe(known.find(({ id }) => id === 'model-1'));
  }
});

test('a step that changes between two pages of one load is there once, as it was last', () => {
  expect(withChangedSteps([], [...stepsAfter(3), ...whole])).toEqual(whole);
});

test('a value is made once for a list, and from the value of the list that it grew from', () => {
  const earlierCounts: (number | undefined)[] = [];
  const count = perSteps<number>((steps, earlier) => {
    earlierCounts.push(earlier?.value);
    return steps.length;
  });
  const known = stepsAfter(3);
  const counts = [known, known, withChangedSteps(known, whole), [...whole]].map(count);
  expect(counts).toEqual([2, 2, 4, 4]);
  expect(earlierCounts).toEqual([undefined, 2, undefined]);
});
