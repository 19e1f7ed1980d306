import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordChanges, type WordChange } from './word-changes.ts';

const without = (kind: WordChange['kind'], changes: WordChange[]) =>
  changes.map((change) => (change.kind === kind ? '' : change.text)).join('');

test('a rewritten phrase is one removal and one addition', () => {
  expect(wordChanges('Get the old weather now', 'Get a new forecast now')).toEqual([
    { kind: 'same', text: 'Get ' },
    { kind: 'removed', text: 'the old weather' },
    { kind: 'added', text: 'a new forecast' },
    { kind: 'same', text: ' now' },
  ]);
});

test('both texts can be read back from the changes', async () => {
  const text = fc.string({
    unit: fc.constantFrom('rain', 'é', ' ', '\n', '\r\n', '.', '☔', '😀'),
  });
  await fc.assert(
    fc.asyncProperty(text, text, async (before, after) => {
      const changes = wordChanges(before, after);
      expect([without('added', changes), without('removed', changes)]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
});

test('long texts with nothing in common are replaced whole', () => {
  const words = (stem: string) => Array.from({ length: 5000 }, (_, n) => stem + n).join(' ');
  expect(wordChanges(words('a'), words('b')).map(({ kind }) => kind)).toEqual(['removed', 'added']);
});
