import { expect, test } from 'vitest';
import { frameLabel } from './frame-label.ts';

test.each([
  ['{"id":0,"method":"tools/call"}', 'tools/call', '0'],
  ['{"method":"notifications/progress"}', 'notifications/progress', null],
  ['{"id":"a","result":{}}', 'result', '"a"'],
  ['{"id":null,"error":{}}', 'error', 'null'],
  ['[]', 'batch', null],
  ['7', 'not JSON-RPC', null],
  ['{"id"', 'not JSON', null],
])('%s is %s', (body, name, id) => {
  expect(frameLabel(body)).toEqual({ name, id });
});
