import { expect, test } from 'vitest';
import { importFirst } from '../testing/digest.ts';
import { jsonLines } from '../testing/import-text.ts';
import { timeOf } from './times.ts';

const MS = Date.UTC(2026, 2, 1, 10);

test.each([
  '2026-03-01T10:00:00',
  '2026-03-01 11:00:00,000+01',
  '2026/03/01 10:00 UTC',
  'Sun, 01 Mar 2026 10:00:00 GMT',
  'March 1, 2026, 10:00:00 AM',
  'Sun Mar 01 2026 11:00:00 GMT+0100 (Central European Standard Time)',
  MS / 1000,
  MS,
  `${MS}`,
  MS * 1000,
  `${MS}000000`,
])('%s is a clear time', (written) => {
  expect(timeOf(written)).toBe(MS);
});

test('a time that could be two days is named, and its run is kept', () => {
  const run = { id: 'a', run_type: 'chain', name: 'job', start_time: '03/01/2026 10:00' };
  expect(importFirst(jsonLines(run))).toMatchObject({
    title: 'job',
    problems: [{ line: 1, message: expect.stringContaining('start_time "03/01/2026 10:00"') }],
  });
});
