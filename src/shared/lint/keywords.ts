import { isJsonObject } from '../json.ts';
import { HOLDS_LIST, HOLDS_MAP } from './schema-walk.ts';

/** What JSON Schema 2020-12 allows as a keyword's value. */
interface Expectation {
  fits: (value: unknown) => boolean;
  wanted: string;
}

const TYPES: unknown[] = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];

const isText = (value: unknown) => typeof value === 'string';
const isType = (value: unknown) => TYPES.includes(value);
const isFilledList = (value: unknown) => Array.isArray(value) && value.length > 0;
const isSetOf = (value: unknown, fits: Expectation['fits']) =>
  Array.isArray(value) && value.every(fits) && new Set(value).size === value.length;

/** Outside Unicode mode, as arguments are validated when a pattern needs it. */
function isPattern(value: unknown): boolean {
  if (typeof value !== 'string') return false;
  return ['u', ''].some((flags) => {
    try {
      return Boolean(new RegExp(value, flags));
    } catch {
      return false;
    }
  });
}

const GROUPS: [string[], Expectation['wanted'], Expectation['fits']][] = [
  [
    ['type'],
    `one of ${TYPES.join(', ')}, or an array of those without repeats`,
    (value) => isType(value) || (isFilledList(value) && isSetOf(value, isType)),
  ],
  [['title', 'description', 'format', '$ref', '$schema', '$id', '$comment'], 'a string', isText],
  [['pattern'], "a regular expression in JavaScript's syntax", isPattern],
  [
    ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'],
    'a number',
    (value) => typeof value === 'number',
  ],
  [['multipleOf'], 'a number above 0', (value) => typeof value === 'number' && value > 0],
  [
    ['Length', 'Items', 'Properties', 'Contains'].flatMap((what) => [`min${what}`, `max${what}`]),
    'a whole number, 0 or more',
    (value) => Number.isInteger(value) && Number(value) >= 0,
  ],
  [
    ['uniqueItems', 'deprecated', 'readOnly', 'writeOnly'],
    'true or false',
    (value) => typeof value === 'boolean',
  ],
  [['enum', 'examples'], 'an array of values', Array.isArray],
  [
    ['required'],
    'an array of property names without repeats, on the object that has those properties',
    (value) => isSetOf(value, isText),
  ],
  [
    ['dependentRequired'],
    'an object that maps a property to an array of property names',
    (value) => isJsonObject(value) && Object.values(value).every((names) => isSetOf(names, isText)),
  ],
  [HOLDS_LIST, 'an array of one or more schemas', isFilledList],
  [HOLDS_MAP, 'an object that maps names to schemas', isJsonObject],
];

export const EXPECTATIONS = new Map<string, Expectation>(
  GROUPS.flatMap(([keywords, wanted, fits]) =>
    keywords.map((keyword) => [keyword, { wanted, fits }] as const),
  ),
);
