import { InputError } from '../../shared/errors.ts';
import type { Store } from '../store/store.ts';
import { recordExperiment, type StartedExperiment } from './record-experiment.ts';
import type { Sampler } from './sampler.ts';

interface Running {
  sampler: Sampler;
  cancel: AbortController;
  ended: Promise<unknown>;
}

/** The trials and suite runs that this core has under way. */
export class Experiments {
  readonly #store: Store;
  readonly #onFault: (error: unknown) => void;
  readonly #running = new Map<string, Running>();

  constructor(store: Store, onFault: (error: unknown) => void) {
    this.#store = store;
    this.#onFault = onFault;
  }

  async start(sampler: Sampler): Promise<StartedExperiment> {
    const cancel = new AbortController();
    const started = await recordExperiment(this.#store, sampler, cancel.signal);
    const { id } = started.experiment;
    const ended = started.finished.catch(this.#onFault).finally(() => this.#running.delete(id));
    this.#running.set(id, { sampler, cancel, ended });
    return started;
  }

  stateOf(id: string): { canCancel: boolean; waitingUntil: number | null } {
    const running = this.#running.get(id);
    return { canCancel: running !== undefined, waitingUntil: running?.sampler.pause.until ?? null };
  }

  async cancel(id: string): Promise<void> {
    const running = this.#running.get(id);
    if (running) {
      running.cancel.abort();
      await running.ended;
    } else if ((await this.#store.experimentProgress(id)).experiment.status === 'running') {
      throw new InputError('Another process is running this. Stop it there.');
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((id) => this.cancel(id)));
  }
}
