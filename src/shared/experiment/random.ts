export type Random = () => number;

/** Numbers in [0, 1) that depend on the seeds alone: a counter through MurmurHash3's finalizer. */
export function seededRandom(...seeds: number[]): Random {
  let counter = seeds.reduce((state, seed) => scramble(state + scramble(seed + 1)), 0);
  return () => scramble((counter = (counter + 0x9e3779b9) | 0)) / 2 ** 32;
}

function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  return items
    .map((item) => ({ item, place: random() }))
    .toSorted((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
