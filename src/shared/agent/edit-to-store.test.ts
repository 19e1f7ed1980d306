import { expect, test } from 'vitest';
import { editToStore } from './edit-to-store.ts';

const definition = { name: 'find', description: 'Own', inputSchema: {} };
const edits = { find: { description: 'Shared', hidden: true } };

test('undoing an edit removes its entry', () => {
  const origin = { server: 'a', definition, editKey: 'find' };
  expect(editToStore(edits, origin, {})).toEqual({ tool: 'find', edit: null });
});

test("undoing an edit that a namesake shares overrules it for this server's tool", () => {
  const origin = { server: 'a', definition, editKey: 'a__find' };
  expect(editToStore(edits, origin, {})).toEqual({
    tool: 'a__find',
    edit: { description: 'Own', hidden: false },
  });
});
