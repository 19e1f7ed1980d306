import { expect, test } from 'vitest';
import { applyEdit, isEmptyEdit, parameterDescriptions, trimEdit } from './apply-edit.ts';

const definition = {
  name: 'get_weather',
  description: 'Get weather',
  inputSchema: JSON.parse(
    '{"properties": {"city": {"description": "Where"}, "__proto__": {"type": "string"}, "any": true}}',
  ),
  annotations: { readOnlyHint: true },
};

test('an edit is laid over the definition, which stays as it was', () => {
  const before = JSON.stringify(definition);
  const parameters = JSON.parse('{"__proto__": "Odd", "any": "No place", "town": "None such"}');
  const edited = applyEdit(definition, { name: 'forecast', description: '', parameters });
  expect(edited).toMatchObject({
    name: 'forecast',
    description: '',
    annotations: { readOnlyHint: true },
  });
  expect([...parameterDescriptions(edited.inputSchema)]).toEqual([
    ['city', 'Where'],
    ['__proto__', 'Odd'],
  ]);
  expect(JSON.stringify(definition)).toBe(before);
  expect(applyEdit(definition, {})).toEqual(definition);
});

test('trimming keeps only what differs from the server', () => {
  const same = {
    name: 'get_weather',
    description: 'Get weather',
    parameters: JSON.parse('{"city": "Where", "__proto__": ""}'),
    hidden: false,
  };
  expect(isEmptyEdit(trimEdit(definition, same))).toBe(true);
  expect(trimEdit(definition, { name: '' })).toEqual({});
  const changed = { description: '', name: 'sky', parameters: { city: '' }, hidden: true };
  expect(trimEdit(definition, changed)).toEqual(changed);
  expect(trimEdit({ name: 'bare', inputSchema: {} }, { description: '' })).toEqual({});
});
