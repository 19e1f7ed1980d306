import { jsonOrNothing } from '../../src/shared/json.ts';
import type { Dice } from './dice.ts';
import { mutateBytes } from './mutate-bytes.ts';
import { json, VERY_DEEP } from './samples/sample.ts';

const { rawJSON, isRawJSON } = JSON as JSON & {
  rawJSON(text: string): unknown;
  isRawJSON(value: unknown): boolean;
};

const NAMES = ['', ' ', '__proto__', 'constructor', 'toString', 'valueOf', 'toJSON', 'length', '0'];
const TEXTS = [...NAMES, '\0', '\ud800', '$&', '(', '{', '[{}]', '#', '#/$defs/a', 'null', '-1'];
const NUMBERS = [0, -1, 0.5, 2 ** 31, 2 ** 53, 1e21, 1.7e308, -1.7e308, 5e-324];
const WRITTEN_NUMBERS = ['1e999', '-1e999', '-0', '9007199254740993', '9'.repeat(400)].map(rawJSON);
const SHAPES = [
  null,
  null,
  null,
  true,
  false,
  {},
  [],
  [null],
  [[]],
  [{}],
  [''],
  { $ref: '#' },
  // These cannot be turned into a string or a number.
  { toString: 1, valueOf: 1 },
  [{ toString: null }],
  JSON.parse('{"__proto__":{"type":1}}'),
];
const ODD_VALUES = [TEXTS, NUMBERS, WRITTEN_NUMBERS, SHAPES, SHAPES];
/** Around the limits that the readers state, and the most that `JSON.stringify` can write. */
const DEPTHS = [60, 110, 480, 520, 2500];

type Entry = [key: string, value: unknown];

interface Place {
  parent: Place | null;
  index: number;
  key: string;
  value: unknown;
}

const entriesOf = (value: unknown): Entry[] =>
  typeof value === 'object' && value !== null && !isRawJSON(value) ? Object.entries(value) : [];

function placesIn(root: unknown): Place[] {
  const places: Place[] = [{ parent: null, index: 0, key: '', value: root }];
  for (const parent of places) {
    entriesOf(parent.value).forEach(([key, value], index) =>
      places.push({ parent, index, key, value }),
    );
  }
  return places;
}

/** A copy of the root in which these entries stand for the one at `place`. */
function replaced(place: Place, entries: Entry[]): unknown {
  for (; place.parent; place = place.parent) {
    const all = entriesOf(place.parent.value).toSpliced(place.index, 1, ...entries);
    const isList = Array.isArray(place.parent.value);
    entries = [[place.parent.key, isList ? all.map(([, item]) => item) : Object.fromEntries(all)]];
  }
  return entries[0]?.[1] ?? null;
}

function nested(value: unknown, dice: Dice): unknown {
  if (dice.chance(0.5)) return VERY_DEEP;
  const inList = dice.chance(0.5);
  for (let left = dice.pick(DEPTHS); left > 0; left--) value = inList ? [value] : { value };
  return value;
}

/** Much of a trace is JSON inside a string. */
function changedText(text: string, dice: Dice): string {
  const inner = /^[[{]/.test(text) ? jsonOrNothing(text) : undefined;
  if (inner !== undefined && dice.chance(0.8)) return json(changeOnce(inner, dice));
  return mutateBytes(Buffer.from(text), dice).toString();
}

function changeOnce(root: unknown, dice: Dice): unknown {
  const places = placesIn(root);
  const place = dice.pick(places);
  const { key, value } = place;
  const other = dice.pick(places);
  const odd = () => dice.pick<unknown>(dice.pick(ODD_VALUES));
  const set = (fresh: unknown): Entry[] => [[key, fresh]];
  if (typeof value === 'string' && dice.chance(value.length > 30 ? 0.8 : 0.1)) {
    return replaced(place, set(changedText(value, dice)));
  }
  if (dice.chance(0.004)) return replaced(place, set(nested(value, dice)));
  const change = dice.pick<() => Entry[]>([
    () => set(odd()),
    () => set(odd()),
    () => set(odd()),
    () => [],
    () => set(other.value),
    () => set(dice.pick(places.filter((each) => each.key === key)).value),
    () => set(dice.chance(0.5) ? [value] : JSON.stringify(value)),
    () => [[dice.chance(0.5) ? dice.pick(NAMES) : other.key, value]],
    () => [...set(value), [other.key, dice.chance(0.5) ? other.value : value]],
  ]);
  return replaced(place, change());
}

/** Wrong types, nulls, missing and doubled fields, odd names, huge numbers and deep nesting. */
export function mutateValue(root: unknown, dice: Dice): unknown {
  const changed = changeOnce(root, dice);
  return dice.chance(0.55) ? mutateValue(changed, dice) : changed;
}
