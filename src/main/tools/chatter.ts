import type { JsonObject } from '../../shared/json.ts';
import { CHATTER_LIMITS, CHATTER_THINNED } from './limits.ts';

const { recorded, all, thinnedPauseMs } = CHATTER_LIMITS;

/** Progress or a log message, on which nothing else depends. */
export const isSmallTalk = ({ method }: JsonObject): boolean =>
  method === 'notifications/progress' || method === 'notifications/message';

/** Counts what a server sends besides its answers, from the start of one step to the next. */
export class Chatter {
  readonly #log: (line: string) => void;
  #messages = 0;
  #bytes = 0;
  #keptAt: number | undefined;

  constructor(log: (line: string) => void) {
    this.#log = log;
  }

  get isEndless(): boolean {
    return this.#messages > all.messages || this.#bytes > all.bytes;
  }

  reset(): void {
    [this.#messages, this.#bytes, this.#keptAt] = [0, 0, undefined];
  }

  /** Says whether the frame is to be recorded. */
  add(frame: string, messages: number): boolean {
    const hasRoom = this.#messages < recorded.messages && this.#bytes < recorded.bytes;
    this.#messages += messages;
    this.#bytes += frame.length;
    if (hasRoom) return true;
    if (this.isEndless) return false;
    if (this.#keptAt === undefined) this.#log(`[${CHATTER_THINNED}]\n`);
    else if (performance.now() - this.#keptAt < thinnedPauseMs) return false;
    this.#keptAt = performance.now();
    return true;
  }
}
