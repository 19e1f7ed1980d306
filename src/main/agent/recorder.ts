import type { EventDraft, TraceEvent } from '../../shared/trace/event.ts';
import type { Masker } from '../secrets/masker.ts';
import type { EventSink } from './ports.ts';

const BATCH_DELAY_MS = 30;
const MICROSECONDS_PER_MS = 1000;

type Delta = EventDraft<'model.delta'>;

const continues = (event: EventDraft | undefined, delta: Delta): event is Delta =>
  event?.type === 'model.delta' && event.step === delta.step && event.channel === delta.channel;

/** Times, masks and batches events on their way to the store. */
export class Recorder implements EventSink {
  readonly #append: (events: TraceEvent[]) => Promise<void>;
  readonly #masker: Masker;
  #queue: TraceEvent[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** Once a batch fails this stays rejected, so that no later batch leaves a gap behind it. */
  #written: Promise<void> = Promise.resolve();
  /** Streamed text that may be the start of a secret. */
  #withheld: Delta | undefined;
  #clockOffsetMs = Date.now() - performance.now();
  #lastMicroseconds = 0;

  constructor(append: (events: TraceEvent[]) => Promise<void>, masker: Masker) {
    this.#append = append;
    this.#masker = masker;
  }

  record(event: EventDraft): void {
    // The steady clock stops while the machine sleeps.
    if (event.type === 'run.started') this.#clockOffsetMs = Date.now() - performance.now();
    if (event.type === 'model.delta') {
      this.#recordDelta(event);
    } else {
      if ('step' in event && event.step === this.#withheld?.step) this.#releaseWithheld();
      this.#enqueue(event);
    }
    this.#timer ??= setTimeout(() => this.#flush(), BATCH_DELAY_MS);
  }

  committed(): Promise<void> {
    this.#flush();
    return this.#written;
  }

  #recordDelta(delta: Delta): void {
    if (!continues(this.#withheld, delta)) this.#releaseWithheld();
    const text = this.#masker.text((this.#withheld?.text ?? '') + delta.text);
    const safeLength = text.length - this.#masker.unfinishedLength(text);
    this.#withheld =
      safeLength < text.length ? { ...delta, text: text.slice(safeLength) } : undefined;
    const last = this.#queue.at(-1);
    if (continues(last, delta)) last.text += text.slice(0, safeLength);
    else this.#enqueue({ ...delta, text: text.slice(0, safeLength) });
  }

  #releaseWithheld(): void {
    if (this.#withheld) this.#enqueue(this.#withheld);
    this.#withheld = undefined;
  }

  #enqueue(draft: EventDraft): void {
    // No two events share a time, so that playback can stop between any two.
    const now = Math.round((this.#clockOffsetMs + performance.now()) * MICROSECONDS_PER_MS);
    this.#lastMicroseconds = Math.max(now, this.#lastMicroseconds + 1);
    this.#queue.push(
      this.#masker.event({ ...draft, at: this.#lastMicroseconds / MICROSECONDS_PER_MS }),
    );
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const batch = this.#queue;
    if (batch.length === 0) return;
    this.#queue = [];
    this.#written = this.#written.then(() => this.#append(batch));
    // Whoever awaits `committed` next hears of a failure.
    this.#written.catch(() => undefined);
  }
}
