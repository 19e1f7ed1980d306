import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startProgress } from './progress.ts';
import { tell } from './terminal.ts';

const CLEAR = '\r\u001B[K';

function watchStandardError(isTTY: boolean): string[] {
  const written: string[] = [];
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
  const stream = Object.assign(Object.create(process.stderr), {
    write: (text: string) => written.push(text),
  });
  Object.defineProperties(stream, { isTTY: { value: isTTY }, columns: { value: 40 } });
  vi.spyOn(process, 'stderr', 'get').mockReturnValue(stream);
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs().restoreAllMocks());
  return written;
}

test('quick work shows nothing', () => {
  const written = watchStandardError(true);
  const progress = startProgress('Sampling');
  progress.count(1, 2);
  vi.advanceTimersByTime(200);
  progress.end();
  vi.advanceTimersByTime(60_000);
  expect(written).toEqual([]);
});

test('a terminal gets one line that fits it, which other output replaces', () => {
  const written = watchStandardError(true);
  const progress = startProgress(`\u001B[2J${'天気'.repeat(40)}`);
  vi.advanceTimersByTime(500);
  const line = stripVTControlCharacters(written.at(-1)?.slice(CLEAR.length) ?? '');
  expect(line).toMatch(/^\\u001b\[2J天気.*…$/);
  expect(stringWidth(line)).toBeLessThan(40);

  tell('A message');
  progress.end();
  expect(written.slice(-2)).toEqual([CLEAR, 'A message\n']);
});

test('a log gets a plain line every ten seconds', () => {
  const written = watchStandardError(false);
  const progress = startProgress('Sampling');
  progress.count(1, 4);
  vi.advanceTimersByTime(25_000);
  progress.end();
  expect(written).toEqual([
    'Sampling · █████░░░░░░░░░░░░░░░ 25% · 1 of 4 · 10 s\n',
    'Sampling · █████░░░░░░░░░░░░░░░ 25% · 1 of 4 · 20 s\n',
  ]);
});
