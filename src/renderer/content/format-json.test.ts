import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatJson } from './format-json.ts';

test('big integers, escapes and repeated keys are not altered', () => {
  expect(formatJson('{"id":12345678901234567890,"a":"\\u00e9","a":1.50}')).toBe(
    '{\n  "id": 12345678901234567890,\n  "a": "\\u00e9",\n  "a": 1.50\n}',
  );
});

test('each JSON event of a stream is indented, and the rest is kept', () => {
  expect(formatJson(': ping\r\n\r\ndata: {"a":1}\r\n\r\ndata: [DONE]\n\ndata: {"cut')).toBe(
    ': ping\r\n\r\ndata: {\n  "a": 1\n}\r\n\r\ndata: [DONE]\n\ndata: {"cut',
  );
});

test.each(['', '<html> Bad   gateway</html>', '{"a":   1'])(
  '%j is not JSON and stays as it is',
  (text) => {
    expect(formatJson(text)).toBe(text);
  },
);

test('any JSON keeps its value', async () => {
  await fc.assert(
    fc.property(fc.json(), (json) => {
      expect(JSON.parse(formatJson(json))).toEqual(JSON.parse(json));
    }),
    { seed: 1 },
  );
});
