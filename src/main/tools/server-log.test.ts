import { expect, test } from 'vitest';
import { ServerLog } from './server-log.ts';

test('a batch never splits a line', () => {
  const batches: string[] = [];
  const log = new ServerLog((text) => batches.push(text));
  log.write('one\ntwo\nkey=sec');
  log.flushLines();
  log.write('ret');
  log.flushAll();
  expect(batches).toEqual(['one\ntwo\n', 'key=secret']);
});

test('endless output is recorded only up to a limit, and says so', () => {
  const batches: string[] = [];
  const log = new ServerLog((text) => batches.push(text));
  for (let count = 0; count < 200; count++) {
    log.write('a line of noise\n'.repeat(2000));
    log.flushLines();
  }
  expect(batches[0]).toMatch(/^\[16,016 characters left out\]\na line/);
  expect(batches.join('').length).toBeLessThan(1_100_000);
  expect(batches.at(-1)).toMatch(/Later output is not recorded\]\n$/);
});
