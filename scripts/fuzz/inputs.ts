import { Dice } from './dice.ts';
import { mutateBytes } from './mutate-bytes.ts';
import { mutateValue } from './mutate-value.ts';
import type { Target } from './targets.ts';

export interface Input {
  target: Target;
  bytes: Buffer<ArrayBuffer>;
  /** For the target's own choices. */
  dice: Dice;
}

/** Gives the input of each number. */
export function inputsOf(targets: readonly Target[], seed: number): (number: number) => Input {
  const lots = targets.flatMap((target) => Array.from({ length: target.share }, () => target));
  return (number) => {
    const dice = new Dice(seed, number);
    const target = dice.pick(lots);
    const { value, write } = dice.pick(target.samples);
    // Changed bytes mostly break the syntax, so more inputs have a changed structure.
    const [inStructure, inBytes] = dice.pick([
      [1, 0],
      [1, 0],
      [1, 0],
      [0, 1],
      [1, 1],
    ]);
    const written = Buffer.from(write(inStructure ? mutateValue(value, dice) : value));
    return { target, dice, bytes: Buffer.from(inBytes ? mutateBytes(written, dice) : written) };
  };
}
