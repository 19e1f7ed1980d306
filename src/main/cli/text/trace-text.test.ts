import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { read, write } from '../../debug/testing/ledger.ts';
import { openWorkbench } from '../../debug/testing/workbench.ts';
import { listingLines, stepLines, totalsLine } from './trace-text.ts';

test("the terminal marks what is the user's or a recording's, and names a fork's parent", async () => {
  const bench = await openWorkbench();
  bench.script({ calls: [read('a')] }, { calls: [write('b')] }, 'Ok');
  const id = await bench.start();
  await bench.settled(id);
  const [{ id: step }] = await bench.stepsOf(id, 'tool');
  bench.script({ calls: [write('b')] }, 'Ok');
  const interventions = [{ kind: 'arguments', step, arguments: { key: 'z' } } as const];
  const fork = await bench.fork({ id, step, interventions, useRecordedResults: true });

  const [edited, recorded] = await bench.stepsOf(fork, 'tool');
  const waited = { ...edited, startedAt: 0, activeAt: 60_000, endedAt: 60_250 };
  const lines = [waited, recorded].flatMap((each) => stepLines(each).split('\n'));
  expect(lines.map((line) => stripVTControlCharacters(line).trim())).toEqual([
    '✓ tool      read(z) 250 ms',
    '→ read of z, call 3',
    'Arguments changed by the user',
    '✓ tool      write(b)',
    '→ write of b, call 2',
    "Result from the parent's recording",
  ]);

  const trace = await bench.store.get(fork);
  expect(totalsLine(trace)).toContain(`fork of ${id}`);
  const addedAt = new Date(2031, 0, 2, 3, 4).getTime();
  expect(listingLines({ ...trace, addedAt, match: null })).toMatch(
    new RegExp(`2031-01-02 03:04.*fork of ${id}`),
  );
});
