import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { segmentsOf } from './reply-segments.ts';

test('cuts at the spans and keeps what lies between', () => {
  expect(segmentsOf('Action: add\n', [{ role: 'action', start: 8, end: 11 }])).toEqual([
    { role: null, text: 'Action: ' },
    { role: 'action', text: 'add' },
    { role: null, text: '\n' },
  ]);
});

test('an empty span marks where parsing broke, but not at the end of an excerpt', () => {
  const spans = [{ role: 'broken', start: 7, end: 7 }] as const;
  expect(segmentsOf('Action:', spans).at(-1)).toEqual({ role: 'broken', text: '' });
  expect(segmentsOf('Act', spans, false)).toEqual([{ role: null, text: 'Act' }]);
});

test('the pieces join back into the text, whatever the spans', async () => {
  const span = fc.record({
    role: fc.constant('input' as const),
    start: fc.nat(20),
    end: fc.nat(20),
  });
  await fc.assert(
    fc.property(fc.string(), fc.array(span), (text, spans) => {
      expect(
        segmentsOf(text, spans)
          .map((segment) => segment.text)
          .join(''),
      ).toBe(text);
    }),
    { seed: 1 },
  );
});
