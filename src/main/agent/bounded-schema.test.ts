import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { expect, test } from 'vitest';
import { boundedChecker } from './bounded-schema.ts';
import { validateArguments } from './validate-arguments.ts';

const nested: unknown = JSON.parse(`${'['.repeat(60)}{}${']'.repeat(60)}`);
const schema = { properties: { days: { $ref: '#/$defs/days' } }, $defs: { days: nested } };

test('gives up on a short schema that would never finish compiling', () => {
  const check = boundedChecker((given) => new AjvJsonSchemaValidator().getValidator(given));
  expect(() => check(schema, {})).toThrow('it takes more than a second to check');
});

test("a call's arguments are checked in spite of such a reference", () => {
  const { violations } = validateArguments({ ...schema, required: ['city'] }, { days: 1 });
  expect(violations).toMatchObject([{ path: ['city'], message: 'is required' }]);
});
