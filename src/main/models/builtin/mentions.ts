import { isContentWord, wordsOf } from '../../../shared/words.ts';

export type MentionKind =
  | 'quoted'
  | 'url'
  | 'email'
  | 'glob'
  | 'date'
  | 'path'
  | 'expression'
  | 'number'
  | 'name';

/** A value that a request spells out. */
export interface Mention {
  kind: MentionKind;
  value: string;
  start: number;
  end: number;
}

export const QUOTED = /"[^"]+"|“[^”]+”|`[^`]+`|(?<!\w)'[^']+'(?!\w)/g;

const NUMBER = String.raw`(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?`;
const SPOKEN_OPERATORS = new Map([
  ['plus', '+'],
  ['minus', '-'],
  ['times', '*'],
  ['multiplied by', '*'],
  ['divided by', '/'],
  ['to the power of', '^'],
]);
const SPOKEN = [...SPOKEN_OPERATORS.keys()].join('|');
const OPERAND = String.raw`(?:\( ?){0,9}-?${NUMBER}%?(?: ?\)){0,9}`;
const EXPRESSION = `${OPERAND}(?: ?(?:\\*\\*|[-+*/^×÷x]|(?<=% )of|${SPOKEN}) ?${OPERAND})+`;

/** In order of precedence: a later shape is not looked for inside an earlier one. */
const SHAPES: readonly [MentionKind, RegExp][] = [
  ['url', /\bhttps?:\/\/[^\s"'`<>]*[^\s"'`<>.,;:!?)]/g],
  ['email', /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g],
  ['glob', /(?<!\S)(?:[\w*]+\/)*\w*\*\.\w+/g],
  ['date', /\b\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d)?)?/g],
  [
    'path',
    /(?<![^\s(])(?:(?:[A-Za-z]:\\|~?\/(?![\s\d]+(?:\W|$))|\.{1,2}\/|\p{L}[\w.-]*\/)(?:\S*[^\s.,;:!?)])?|[\p{L}\p{N}_.-]+\.\p{L}[\p{L}\d]{1,7}\b|\.{1,2}(?=\s|$))/gu,
  ],
  ['expression', new RegExp(EXPRESSION, 'gi')],
];

const CALENDAR_WORD =
  /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to)day|tomorrow|tonight|january|february|march|april|june|july|august|september|october|november|december)$/i;
const NAME =
  /(?:(?:St|Mt|Dr)\. )?\p{Lu}[\p{L}\p{M}-]+(?: (?:(?:de|da|del|la|of) )?\p{Lu}[\p{L}\p{M}-]+)*/gu;

export function overlaps(
  a: Pick<Mention, 'start' | 'end'>,
  b: Pick<Mention, 'start' | 'end'>,
): boolean {
  return a.start < b.end && b.start < a.end;
}

export function canBeName(word: string): boolean {
  return isContentWord({ lower: word.toLowerCase() }) && !CALENDAR_WORD.test(word);
}

function find(text: string, kind: MentionKind, shape: RegExp): Mention[] {
  return [...text.matchAll(shape)].map(({ 0: value, index }) => ({
    kind,
    value,
    start: index,
    end: index + value.length,
  }));
}

function tidy(mention: Mention): Mention {
  const { kind, value } = mention;
  if (kind === 'quoted') return { ...mention, value: value.slice(1, -1) };
  if (kind !== 'expression' && kind !== 'number') return mention;
  const written = value
    .replace(
      new RegExp(SPOKEN, 'gi'),
      (words) => SPOKEN_OPERATORS.get(words.toLowerCase()) ?? words,
    )
    .replaceAll(',', '');
  return { ...mention, value: written };
}

/** Runs of capitalised words. The first word has a capital in any case, so it is left out. */
function namesIn(text: string): Mention[] {
  const blanked = wordsOf(text)
    .filter((word) => word.start === 0 || (/^\p{Lu}/u.test(word.text) && !canBeName(word.text)))
    .reduce(
      (rest, { start, end }) => rest.slice(0, start) + '#'.repeat(end - start) + rest.slice(end),
      text,
    );
  return find(blanked, 'name', NAME).filter(
    ({ start }) => !/[\p{L}\p{N}]/u.test(text.charAt(start - 1)),
  );
}

/** The values in a request, in order. The numbers of an expression are listed by themselves too. */
export function mentionsIn(text: string): Mention[] {
  const found = find(text, 'quoted', QUOTED);
  const add = (mentions: Mention[], within: readonly Mention[]) =>
    found.push(...mentions.filter((mention) => !within.some((other) => overlaps(mention, other))));
  for (const [kind, shape] of SHAPES) add(find(text, kind, shape), found);
  add(namesIn(text), found);
  const numbers = find(text, 'number', new RegExp(String.raw`(?<![\w.])-?${NUMBER}`, 'g'));
  add(
    numbers,
    found.filter(({ kind }) => kind !== 'expression'),
  );
  return found.map(tidy).toSorted((a, b) => a.start - b.start);
}
