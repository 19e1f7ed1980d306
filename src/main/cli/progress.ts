import stringWidth from 'string-width';
import { clip } from '../../shared/text.ts';
import { printable, setStatusLine, styled, tell } from './terminal.ts';

const BAR_WIDTH = 20;
const REDRAW_MS = 100;
/** Quick work shows nothing, so that it does not flicker. */
const QUIET_MS = 400;
/** A log, as in CI, gets a plain line this often. */
const LOG_EVERY_MS = 10_000;

export interface Progress {
  /** `fraction` is null when the size of the work is not known. */
  update(detail: string, fraction?: number | null): void;
  count(done: number, total: number): void;
  end(): void;
}

function barOf(fraction: number): string {
  const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  return `${bar} ${Math.floor(fraction * 100)}%`;
}

/** Some characters take two columns. */
function clipToColumns(text: string, columns: number): string {
  let length = columns;
  while (stringWidth(clip(text, length)) > columns) length--;
  return clip(text, length);
}

/** Shows on standard error what is under way, and for how long. */
export function startProgress(label: string): Progress {
  const isTerminal = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const startedAt = performance.now();
  let dueAt = startedAt + (isTerminal ? QUIET_MS : LOG_EVERY_MS);
  let state = '';

  function draw(): void {
    const now = performance.now();
    if (now < dueAt) return;
    dueAt = now + (isTerminal ? REDRAW_MS : LOG_EVERY_MS);
    const seconds = Math.floor((now - startedAt) / 1000);
    const elapsed = seconds > 0 && `${seconds} s`;
    const line = printable([label, state, elapsed].filter(Boolean).join(' · '));
    if (!isTerminal) return tell(line);
    // A line that wraps could not be drawn over.
    const width = Math.max((process.stderr.columns || 80) - 2, BAR_WIDTH);
    setStatusLine(styled('dim', clipToColumns(line, width), process.stderr));
  }

  function update(detail: string, fraction: number | null = null): void {
    state = fraction === null ? detail : `${barOf(Math.min(fraction, 1))} · ${detail}`;
    // Work that blocks the thread keeps the timer from firing.
    draw();
  }

  const timer = setInterval(draw, REDRAW_MS).unref();
  return {
    update,
    count: (done, total) => update(`${done} of ${total}`, done / total),
    end() {
      clearInterval(timer);
      setStatusLine('');
    },
  };
}

export async function withProgress<Result>(
  label: string,
  work: (progress: Progress) => Promise<Result>,
): Promise<Result> {
  const progress = startProgress(label);
  try {
    return await work(progress);
  } finally {
    progress.end();
  }
}
