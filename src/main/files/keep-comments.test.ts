import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJsonText, rewriteJsonText } from './json-text.ts';

function rewrite(text: string, change: object): string {
  const before = parseJsonText(text, 'text') as object;
  return rewriteJsonText(text, before, { ...before, ...change });
}

test.each([
  ['{\n  // A\n  "a": 1,\n  "b": 2\n}', { a: undefined }, '{\n  // A\n  "b": 2\n}'],
  ['{\n  "a": 1, // A\n  "b": 2\n}', { b: undefined }, '{\n  "a": 1 // A\n}'],
  ['{ "a": 1, "b": 2 }', { a: undefined, c: [3] }, '{ "b": 2, "c": [3] }'],
  ['{\r\n\t"a": 1 // A\r\n}', { b: [2] }, '{\r\n\t"a": 1, // A\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}'],
  ['{\n  "a": [\n    1 // A\n  ]\n}', { a: [] }, '{\n  // A\n  "a": []\n}'],
  ['{\n  "a": { /* A */ },\n  "b": 2\n}', { a: undefined }, '{\n  /* A */\n  "b": 2\n}'],
])('rewrites %j with %j', (text, change, expected) => {
  expect(rewrite(text, change)).toBe(expected);
});

test('any change gives the new value and keeps every comment, wherever it stood', async () => {
  const key = fc.constantFrom('a', 'b', 'c', 'constructor');
  const leaf = fc.oneof(fc.nat(2), fc.constant('// text'), fc.array(fc.nat(2), { maxLength: 2 }));
  const plain = { noNullPrototype: true };
  const object = fc.dictionary(key, fc.oneof(leaf, fc.dictionary(key, leaf, plain)), plain);
  const gaps = fc.array(fc.constantFrom('', ' ', '\n  ', ' // #\n', '/* # */'), { minLength: 1 });
  const property = fc.property(object, object, gaps, fc.boolean(), (old, fresh, fill, trailing) => {
    const json = JSON.stringify(old).replace(/(?<!\{)\}/g, trailing ? ',}' : '}');
    const text = json.replace(/(?=[{}[\],:])|(?<=[{}[\],:])/g, (_, at: number) =>
      fill[at % fill.length]!.replace('#', `<${at}>`),
    );
    const rewritten = rewriteJsonText(text, old, fresh);
    const comments = (each: string) => each.match(/<\d+>/g)?.toSorted();
    expect(parseJsonText(rewritten, 'text')).toEqual(fresh);
    expect(comments(rewritten)).toEqual(comments(text));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
