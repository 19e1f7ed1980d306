import { expect, test } from 'vitest';
import type { Agent, Edits } from '../agent/agent.ts';
import { offerTools } from '../agent/offer-tools.ts';
import { mergeEdits } from '../experiment/merge-edits.ts';
import { FORMATS } from '../formats/registry.ts';
import { editsBetween, settingChanges, toolChanges } from './input-changes.ts';

const inputSchema = { type: 'object', properties: { city: { type: 'string' } } };
const TOOLS = ['weather', 'constructor', 'notes'].map((name) => ({
  server: 's',
  definition: { name, description: `Get ${name}`, inputSchema },
}));
const offered = (edits: Edits) => offerTools(TOOLS, edits, FORMATS.tools);
const agent = (settings: Partial<Agent>): Agent => ({ model: { api: 'builtin' }, ...settings });

test('a renamed tool is changed, and a hidden one is removed', () => {
  const after = offered({
    weather: { name: 'forecast', description: 'Rain', parameters: { city: 'Where' } },
    constructor: { hidden: true },
  });
  expect(toolChanges(offered({ notes: { hidden: true } }), after)).toEqual([
    {
      name: 'forecast',
      kind: 'changed',
      texts: [
        { kind: 'tool-name', label: 'Name', before: 'weather', after: 'forecast' },
        { kind: 'description', label: 'Description', before: 'Get weather', after: 'Rain' },
        { kind: 'description', label: 'Parameter city', before: '', after: 'Where' },
      ],
    },
    { name: 'constructor', kind: 'removed', texts: [] },
    { name: 'notes', kind: 'added', texts: [] },
  ]);
});

test('only the settings that differ are listed', () => {
  const before = { agent: agent({ system: 'Be brief.', maxSteps: 20 }), template: null };
  const after = { agent: agent({ system: 'Be kind.', name: 'Other' }), template: null };
  expect(settingChanges(before, after)).toEqual([
    { kind: 'system', label: 'System prompt', before: 'Be brief.', after: 'Be kind.' },
  ]);
});

test('the edits between two agents also undo what only the first had', () => {
  const under = { name: 'forecast', description: 'Rain', parameters: { city: 'Where' } };
  const before = { weather: under };
  const after = { notes: { description: 'Remember' } };
  const between = editsBetween(offered(before), agent({ edits: before }), agent({ edits: after }));
  expect(offered(mergeEdits(before, between))).toEqual(offered(after));
});
