import { expect, test } from 'vitest';
import { editOf } from '../../shared/agent/offer-tools.ts';
import { settingChanges } from './settings-changes.ts';
import { editedTools, withToolEdit } from './tool-edits.ts';

const tool = (server: string, name: string) => ({
  server,
  definition: { name, description: 'Own', inputSchema: {} },
});
const tools = [tool('a', 'find'), tool('b', 'find'), tool('a', 'constructor')];

test('an edit reaches one tool, and overrules one that it shares with a namesake', () => {
  const shared = { find: { description: 'Shared' } };
  const edits = withToolEdit(tools, shared, tools[0], {});
  expect(tools.map((each) => editOf(each, edits).description)).toEqual([
    'Own',
    'Shared',
    undefined,
  ]);
  expect(editedTools(tools, shared, edits)).toEqual([tools[0]]);
});

test('an edit that is undone leaves nothing', () => {
  const edits = withToolEdit(tools, {}, tools[2], { hidden: true });
  expect(Object.entries(edits)).toEqual([['constructor', { hidden: true }]]);
  expect(Object.keys(withToolEdit(tools, edits, tools[2], {}))).toEqual([]);
});

test("a first edit is shown against the server's text", () => {
  const before = { model: { api: 'builtin' } } as const;
  const after = { ...before, format: 'react', edits: { find: { description: 'New' } } } as const;
  expect(settingChanges(before, after, { find: { description: 'Own' } })).toEqual([
    { name: 'Format', before: 'Native tools', after: 'ReAct' },
    { name: 'Description of find', before: 'Own', after: 'New' },
  ]);
});
