import type { Plan } from './plan.ts';
import type { Slot } from './record.ts';

/**
 * The order of the requests. The arms take turns, and take turns at going first, so that a server
 * that drifts, or a run that is cut short, favours none of them.
 */
export function* schedule({ cases, arms, samples }: Plan): Generator<Slot> {
  for (let repeat = 0; repeat < samples; repeat++) {
    for (let index = 0; index < cases.length; index++) {
      for (let turn = 0; turn < arms.length; turn++) {
        yield { case: index, arm: (repeat + index + turn) % arms.length, repeat };
      }
    }
  }
}
