import type { Both } from './comparison.ts';

/** How far a pairing may stray from what the two lengths demand. */
const MARGIN = 200;
/** Bounds time and memory. Past it, the end of the longer list stays unpaired. */
const MAX_CELLS = 30_000_000;

const [PAIR, SKIP_SHORT, SKIP_LONG] = [0, 1, 2];

/** Indexes into the two lists. One is null for an item with no counterpart. */
export type Pair = Both<number | null>;

/**
 * An item's keys, from the one that only equal items share to the coarsest. A pair is worth the
 * weight of the first key that it shares, and cannot be made if it shares none.
 */
export interface Keyed {
  keys: readonly number[];
  weights: readonly number[];
}

function worthOf(a: Keyed | undefined, b: Keyed | undefined): number {
  if (!a || !b) return 0;
  for (let level = 0; level < a.keys.length; level++) {
    if (a.keys[level] === b.keys[level]) return a.weights[level] ?? 0;
  }
  return 0;
}

/** The pairs of greatest worth that keep both orders, and the earliest of those. */
function bestPairs(short: readonly Keyed[], long: readonly Keyed[]): [number, number][] {
  const rows = short.length;
  const length = Math.min(long.length, rows + Math.floor(MAX_CELLS / rows));
  const margin = Math.min(MARGIN, rows);
  // Row i holds the columns from i - margin on, so a pair stays in the same place of the next row.
  const width = length - rows + 2 * margin + 1;
  const moves = new Uint8Array(rows * width);
  let [worths, below] = [new Int32Array(width + 1), new Int32Array(width + 1)];
  for (let i = rows - 1; i >= 0; i--) {
    worths.fill(0);
    for (
      let place = Math.min(width, length - i + margin) - 1;
      place >= margin - i && place >= 0;
      place--
    ) {
      const worth = worthOf(short[i], long[i + place - margin]);
      const paired = worth > 0 ? worth + (below[place] ?? 0) : -1;
      const withoutLong = place + 1 < width ? (worths[place + 1] ?? 0) : -1;
      const withoutShort = place > 0 ? (below[place - 1] ?? 0) : -1;
      const best = Math.max(paired, withoutLong, withoutShort);
      worths[place] = best;
      moves[i * width + place] =
        best === paired ? PAIR : best === withoutLong ? SKIP_LONG : SKIP_SHORT;
    }
    [worths, below] = [below, worths];
  }
  const pairs: [number, number][] = [];
  for (let i = 0, j = 0; i < rows && j < length;) {
    const move = moves[i * width + j - i + margin];
    if (move === PAIR) pairs.push([i++, j++]);
    else if (move === SKIP_LONG) j++;
    else i++;
  }
  return pairs;
}

const areEqual = (a: Keyed | undefined, b: Keyed | undefined) => a?.keys[0] === b?.keys[0];

function pairsOf(short: readonly Keyed[], long: readonly Keyed[], areWhole: boolean) {
  const firstUnequal = short.findIndex((item, index) => !areEqual(item, long[index]));
  const start = firstUnequal === -1 ? short.length : firstUnequal;
  const rest = short.slice(start);
  const extra = long.length - short.length;
  const isOneInsertion =
    areWhole && rest.every((item, index) => areEqual(item, long[start + extra + index]));
  const later =
    isOneInsertion || rest.length === 0
      ? rest.map((_, index) => [index, index + extra] as const)
      : bestPairs(rest, long.slice(start));
  return [
    ...Array.from({ length: start }, (_, index) => [index, index] as const),
    ...later.map(([i, j]) => [start + i, start + j] as const),
  ];
}

/**
 * Every item of both lists once, in order. Swapping the lists swaps the result, provided that keys
 * are numbered without regard to their side. `areWhole` is false while a list can still grow.
 */
export function lineUp({ before, after }: Both<readonly Keyed[]>, areWhole: boolean): Pair[] {
  const parting = before.findIndex((item, index) => !areEqual(item, after[index]));
  const order =
    before.length - after.length ||
    (before[parting]?.keys[0] ?? 0) - (after[parting]?.keys[0] ?? 0);
  const [short, long] = order > 0 ? [after, before] : [before, after];
  const rows: Pair[] = [];
  const add = (i: number | null, j: number | null) =>
    rows.push(order > 0 ? { before: j, after: i } : { before: i, after: j });
  let [i, j] = [0, 0];
  function addUnpaired(shortEnd: number, longEnd: number): void {
    while (i < shortEnd) add(i++, null);
    while (j < longEnd) add(null, j++);
  }
  for (const [inShort, inLong] of pairsOf(short, long, areWhole)) {
    addUnpaired(inShort, inLong);
    add(i++, j++);
  }
  addUnpaired(short.length, long.length);
  return rows;
}
