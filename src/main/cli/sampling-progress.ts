import { loadTokenCounter } from '../../shared/agent/token-count.ts';
import { planCaveats } from '../../shared/experiment/caveats.ts';
import { estimateOf } from '../../shared/experiment/estimate.ts';
import { requestCount } from '../../shared/experiment/plan.ts';
import { formatTokens, plural } from '../../shared/text.ts';
import type { Note } from '../../shared/trace/decision.ts';
import { recordExperiment, type FinishedExperiment } from '../experiments/record-experiment.ts';
import type { Sampler } from '../experiments/sampler.ts';
import type { Store } from '../store/store.ts';
import { findingLine } from './text/trace-text.ts';
import { withProgress } from './progress.ts';
import { stopRequested, styled, tell } from './terminal.ts';

export function tellNotes(notes: readonly Note[]): void {
  for (const note of notes) tell(findingLine({ ...note, step: null }, process.stderr));
}

/** Says what a plan will send and what could mislead, then runs and stores it. Ctrl-C keeps what came. */
export async function sampleInTerminal(
  store: Store,
  sampler: Sampler,
): Promise<FinishedExperiment> {
  const signal = stopRequested();
  const { plan } = sampler;
  const { inputTokens } = estimateOf(plan, await loadTokenCounter());
  const cost = `${plural(requestCount(plan), 'request')}, ${formatTokens(inputTokens, true)} in`;
  tell(styled('dim', `Sending ${cost}. No tool runs.`, process.stderr));
  tellNotes(planCaveats(sampler.masker.value(plan)));

  let received = 0;
  return withProgress('Sampling', async (progress) => {
    const { finished } = await recordExperiment(store, sampler, signal, () =>
      progress.count(++received, requestCount(plan)),
    );
    return finished;
  });
}
