import { plural } from '../../shared/text.ts';
import type { EventOf } from '../../shared/trace/event.ts';

const BATCH_MS = 100;
const MAX_BATCH_LENGTH = 16_000;
const MAX_TOTAL_LENGTH = 1_000_000;

export type LogStream = EventOf<'server.log'>['stream'];

/** The end of a text, from the start of a line where there is one. */
export function tailOf(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const tail = text.slice(-maxLength);
  return tail.slice(tail.trimEnd().indexOf('\n') + 1).toWellFormed();
}

/** Turns one output stream into a bounded number of bounded batches. */
export class ServerLog {
  readonly #record: (text: string) => void;
  #pending = '';
  #leftOut = 0;
  #recorded = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(record: (text: string) => void) {
    this.#record = record;
  }

  write(text: string): void {
    if (this.#recorded >= MAX_TOTAL_LENGTH) return;
    this.#pending += text;
    // Trimming at each of many short lines would copy a whole batch for each.
    if (this.#pending.length > 2 * MAX_BATCH_LENGTH) this.#trim();
    this.#timer ??= setTimeout(() => this.flushLines(), BATCH_MS);
  }

  /** Holds back an unfinished line, since a secret that is split in two would escape masking. */
  flushLines(): void {
    this.#trim();
    this.#flush(this.#pending.lastIndexOf('\n') + 1);
  }

  flushAll(): void {
    this.#trim();
    this.#flush(this.#pending.length);
  }

  #trim(): void {
    const tail = tailOf(this.#pending, MAX_BATCH_LENGTH);
    this.#leftOut += this.#pending.length - tail.length;
    this.#pending = tail;
  }

  #flush(length: number): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (length === 0 || this.#recorded >= MAX_TOTAL_LENGTH) return;
    const gap = this.#leftOut > 0 ? `[${plural(this.#leftOut, 'character')} left out]\n` : '';
    this.#recorded += length;
    const last = this.#recorded >= MAX_TOTAL_LENGTH ? '[Later output is not recorded]\n' : '';
    this.#record(gap + this.#pending.slice(0, length) + last);
    this.#pending = this.#pending.slice(length);
    this.#leftOut = 0;
  }
}
