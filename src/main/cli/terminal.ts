import { styleText } from 'node:util';

// Control characters, and the marks that reorder a line.
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

export type Style = Parameters<typeof styleText>[0];

/** A trace's text must not be able to steer the terminal. */
export function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(
      UNPRINTABLE,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

/** Plain when the stream is no terminal, or NO_COLOR is set. */
export function styled(
  style: Style,
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  return styleText(style, printable(text), { stream });
}

/** Colours and weights. Code 8 would hide text. */
// oxlint-disable-next-line no-control-regex -- an escape sequence starts with one
const OWN_STYLE = /(\x1b\[(?:[0-479]|\d\d)m)/;

/** The last guard, for text that no caller made printable. JSON stays the same value. */
const guarded = (text: string) =>
  text
    .split(OWN_STYLE)
    .map((piece, at) => (at % 2 === 1 ? piece : printable(piece)))
    .join('');

let hasStatusLine = false;

/** Draws a line at the terminal's foot, which the next output replaces. */
export function setStatusLine(text: string): void {
  if (text === '' && !hasStatusLine) return;
  hasStatusLine = text !== '';
  process.stderr.write(`\r\u001B[K${guarded(text)}`);
}

export function print(line: string): void {
  setStatusLine('');
  process.stdout.write(`${guarded(line)}\n`);
}

/** Progress and messages, which stay out of the way of `--json`. */
export function tell(line: string): void {
  setStatusLine('');
  process.stderr.write(`${guarded(line)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Aborts on the first request to stop, so that work can end in order. A second ends the process. */
export function stopRequested(): AbortSignal {
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => (stop.signal.aborted ? process.exit(1) : stop.abort()));
  }
  return stop.signal;
}
