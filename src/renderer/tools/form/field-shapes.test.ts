import { expect, test } from 'vitest';
import type { JsonObject } from '../../../shared/json.ts';
import {
  fieldShapes,
  initialArguments,
  kindOf,
  readJson,
  readNumber,
  shapeIndexFor,
  shapeLabel,
  violationsOfShape,
} from './field-shapes.ts';

const object = (properties: JsonObject, required: string[] = []) => ({
  type: 'object',
  properties,
  required,
});
const ROOT = {
  $defs: {
    cat: object({ kind: { const: 'cat' }, lives: { type: 'integer', default: 9 } }, ['kind']),
    dog: object({ kind: { enum: ['dog'] }, tricks: { type: 'array', items: {} } }, ['kind']),
    node: object({ left: { $ref: '#/$defs/node' }, right: { $ref: '#/$defs/node' } }, [
      'left',
      'right',
    ]),
    loop: { $ref: '#/$defs/loop' },
  },
};
const PET = { oneOf: [{ $ref: '#/$defs/cat' }, { $ref: '#/$defs/dog' }, { type: 'string' }] };

test.each<[unknown, string[], boolean]>([
  [{ anyOf: [{ type: 'string' }, { type: 'null' }] }, ['text'], true],
  [{ type: ['integer', 'boolean'] }, ['number', 'choice'], false],
  [{ oneOf: [{ const: 1, title: 'One' }, { const: 2 }] }, ['choice'], false],
  [{ allOf: [{ $ref: '#/$defs/cat' }], description: 'A cat' }, ['object'], false],
  [PET, ['object', 'object', 'text'], false],
  [{ type: 'array', items: PET }, ['list'], false],
  [{ type: 'array', items: [{ type: 'string' }] }, ['json'], false],
  [{ type: 'object', additionalProperties: { type: 'string' } }, ['json'], false],
  [{ $ref: '#/$defs/loop' }, ['json'], false],
  [{ $ref: 'https://example.invalid/schema' }, ['json'], false],
  [true, ['json'], false],
])('%j gets %j', (schema, kinds, nullable) => {
  const field = fieldShapes(schema, ROOT);
  expect([field.shapes.map(kindOf), field.nullable]).toEqual([kinds, nullable]);
});

test('a form starts with the defaults, and with what is required and has one value', () => {
  const properties = {
    pet: PET,
    spare: PET,
    ['__proto__']: { type: 'boolean', default: false },
    note: { type: 'string', default: null },
    tags: { type: 'array' },
    city: { type: 'string' },
  };
  const schema = { ...ROOT, ...object(properties, ['pet', 'tags', 'city']) };
  expect(JSON.stringify(initialArguments(schema))).toBe(
    '{"pet":{"kind":"cat","lives":9},"__proto__":false,"tags":[]}',
  );
  expect(JSON.stringify(initialArguments({ ...ROOT, $ref: '#/$defs/node' })).length).toBeLessThan(
    500,
  );
});

test('a value finds its alternative', () => {
  const { shapes } = fieldShapes(PET, ROOT);
  expect(shapes.map((shape) => shapeLabel(shape, ROOT))).toEqual([
    'kind: "cat"',
    'kind: "dog"',
    'string',
  ]);
  const values = [{ kind: 'dog', lives: 1 }, { lives: 1 }, 'Rex', {}, undefined];
  expect(values.map((value) => shapeIndexFor(shapes, value, ROOT, 1))).toEqual([1, 0, 2, 1, 1]);
});

test('only the complaints about the chosen alternative are shown', () => {
  const at = (keyword: string, ...path: string[]) => ({
    path: ['pet', ...path],
    keyword,
    message: '',
  });
  const ofOthers = [
    at('enum', 'kind'),
    at('required', 'tricks'),
    at('additionalProperties', 'lives'),
  ];
  const all = [...ofOthers, at('type', 'lives'), at('type', 'lives'), at('oneOf')];
  expect(violationsOfShape(all, 1, ROOT.$defs.cat, ROOT)).toEqual([at('type', 'lives')]);
  expect(violationsOfShape([at('oneOf')], 1, ROOT.$defs.cat, ROOT)).toEqual([at('oneOf')]);
});

test('no number is sent with other digits than were typed', () => {
  const typed = ['', '0', '-1.50', '1e3', '0x10', '1,5', '9007199254740993', '1e999'];
  expect(typed.map(readNumber)).toEqual([undefined, 0, -1.5, 1000, ...typed.slice(4)]);
  expect(() => readJson('{"id": 9007199254740993}')).toThrow('too large to send exactly');
});
