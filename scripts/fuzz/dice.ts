import { seededRandom, type Random } from '../../src/shared/experiment/random.ts';

/** All of one input's choices. The same seed and number make the same input on any machine. */
export class Dice {
  readonly #random: Random;

  constructor(seed: number, input: number) {
    this.#random = seededRandom(seed, input);
  }

  below(limit: number): number {
    return Math.floor(this.#random() * limit);
  }

  chance(share: number): boolean {
    return this.#random() < share;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }
}
