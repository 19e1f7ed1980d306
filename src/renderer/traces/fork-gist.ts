import { stepAt } from '../../shared/trace/playhead.ts';
import type { Step } from '../../shared/trace/step.ts';

/** What sets a fork apart from its siblings: what was put in, or else what it did first. */
export function forkGist(sinceForking: readonly Step[]): string | undefined {
  const steps = sinceForking.toSorted((a, b) => a.firstSeq - b.firstSeq);
  const shown = steps.findLast(({ changes }) => changes?.length)?.changes?.at(-1)?.shown;
  const own = steps.flatMap((step) => stepAt(step, null) ?? []);
  return (
    shown?.outcome ||
    shown?.label ||
    own.find(({ kind }) => kind === 'tool')?.label ||
    own.find(({ kind }) => kind === 'model')?.outcome ||
    undefined
  );
}
