import { expect, test } from 'vitest';
import { FORMATS } from '../formats/registry.ts';
import type { Edits } from './agent.ts';
import { offerTools, unusedEdits } from './offer-tools.ts';

const tool = (server: string, name: string) => ({
  server,
  definition: {
    name,
    description: 'Own',
    inputSchema: { type: 'object', properties: { city: { type: 'string' } } },
  },
});

const namesOf = (tools: ReturnType<typeof tool>[], edits: Edits = {}, format = FORMATS.tools) =>
  offerTools(tools, edits, format).map(({ name }) => name);

test('a tool keeps its name unless two servers share it', () => {
  const tools = [tool('a', 'read'), tool('b', 'read'), tool('b', 'constructor')];
  expect(namesOf(tools)).toEqual(['a__read', 'b__read', 'constructor']);
  expect(namesOf(tools, { a__read: { hidden: true } })).toEqual(['read', 'constructor']);
});

test('a name that a provider refuses is changed, and never takes the place of a good one', () => {
  const long = 'x'.repeat(70);
  const tools = [
    tool('a', 'sky.now'),
    tool('a', 'sky_now'),
    tool('a', `${long}1`),
    tool('a', `${long}2`),
  ];
  expect(namesOf(tools)).toEqual(['sky_now_2', 'sky_now', 'x'.repeat(64), `${'x'.repeat(62)}_2`]);
  expect(namesOf(tools, {}, FORMATS.react)[0]).toBe('sky.now');
});

test("edits are an overlay, and one server's wins over the general one", () => {
  const tools = [tool('a', 'read'), tool('b', 'read')];
  const before = JSON.stringify(tools);
  const edits = {
    read: { description: 'Both' },
    b__read: { description: 'Only b', parameters: { city: 'Where' } },
  };
  expect(offerTools(tools, edits, FORMATS.tools)).toMatchObject([
    { description: 'Both', origin: { editKey: 'a__read', definition: { description: 'Own' } } },
    {
      description: 'Only b',
      parameters: { properties: { city: { type: 'string', description: 'Where' } } },
    },
  ]);
  expect(JSON.stringify(tools)).toBe(before);
});

test('finds the edits that name nothing', () => {
  const edits = { read: { parameters: { city: '', town: '' } }, reed: { hidden: true } };
  expect(unusedEdits([tool('a', 'read')], edits)).toEqual(['read.town', 'reed']);
});
