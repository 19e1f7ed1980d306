import type { Services } from '../server/services.ts';
import { Pool } from '../threads/pool.ts';
import type { AnalysisGroup } from './worker.ts';

/** All that an analysis has. Its store only reads. */
export type AnalysisServices = Pick<Services, 'home' | 'store'>;

/** Each gives its output as the bytes of its JSON. */
export type AnalysisHandlers<Calls> = Record<keyof Calls, (input: unknown) => Promise<Uint8Array>>;

const THREADS = { size: 2, patienceMs: 1000, idleMs: 30_000 };

/**
 * The calls that read a whole trace: diffs, tokens, cost, exports and replay. They run off the
 * server's thread, and the tokenizer and the traces that they load go when the thread does.
 */
export class Analyses {
  readonly #pool: Pool;

  constructor(home: string) {
    const whenEnded = 'Loopscope stopped before this was finished.';
    this.#pool = new Pool({ entry: 'analysis-worker', workerData: home, whenEnded, ...THREADS });
  }

  ask(group: AnalysisGroup, call: string, input: unknown): Promise<Uint8Array> {
    return this.#pool.ask({ name: group, args: [call, input] }) as Promise<Uint8Array>;
  }

  handlers<Calls extends object>(group: AnalysisGroup, calls: Calls): AnalysisHandlers<Calls> {
    const handlerOf = (call: string) => [call, (input: unknown) => this.ask(group, call, input)];
    return Object.fromEntries(Object.keys(calls).map(handlerOf));
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
