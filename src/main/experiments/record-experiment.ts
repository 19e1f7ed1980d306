import { messageOf } from '../../shared/errors.ts';
import type { Experiment, Sample } from '../../shared/experiment/record.ts';
import type { Store } from '../store/store.ts';
import type { Sampler } from './sampler.ts';

export interface FinishedExperiment {
  experiment: Experiment;
  samples: Sample[];
}

export interface StartedExperiment {
  experiment: Experiment;
  /** Rejects only when the samples could not be stored. */
  finished: Promise<FinishedExperiment>;
}

/** Runs a sampler and stores each sample as it comes. `onSample` hears of it after that. */
export async function recordExperiment(
  store: Store,
  sampler: Sampler,
  signal: AbortSignal,
  onSample?: (sample: Sample) => void,
): Promise<StartedExperiment> {
  const experiment = await store.createExperiment(sampler.masker.value(sampler.plan));
  const samples: Sample[] = [];

  async function finish(): Promise<FinishedExperiment> {
    try {
      const ending = await sampler.run(async ({ sample, reply }) => {
        await store.addSample(experiment.id, sample, reply);
        samples.push(sample);
        onSample?.(sample);
      }, signal);
      return { experiment: await store.endExperiment(experiment.id, ending), samples };
    } catch (error) {
      const problem = sampler.masker.text(messageOf(error));
      await store.endExperiment(experiment.id, { status: 'stopped', problem }).catch(() => null);
      throw error;
    }
  }
  return { experiment, finished: finish() };
}
