import { expect, test } from 'vitest';
import { coveredChanges, editToward, effectiveEdit } from './version-edits.ts';

const tool = (description: string, parameters: Record<string, string>) => ({
  name: 'find',
  description,
  inputSchema: {
    properties: Object.fromEntries(
      Object.entries(parameters).map(([name, text]) => [name, { description: text }]),
    ),
  },
});
const OLD = tool('Old', { query: 'Words', limit: 'How many', page: 'Which' });
const NEW = tool('New', { query: 'Search words', page: 'Which', sort: 'Order' });

test("going back to a server's older version restores its words, on the present schema", () => {
  expect(editToward(NEW, OLD)).toEqual({ description: 'Old', parameters: { query: 'Words' } });
  expect(editToward(NEW, NEW)).toEqual({});
  expect(editToward(NEW, { ...NEW, name: 'seek' }, true)).toEqual({ name: 'seek', hidden: true });
  expect(effectiveEdit(NEW, { description: 'New', parameters: { limit: 'Gone' } })).toEqual({});
});

test("only the server's changes that an edit hides are flagged", () => {
  const parameters = { query: 'Search words', limit: 'Mine', page: 'Mine' };
  expect(coveredChanges(OLD, NEW, { description: 'Mine', parameters })).toEqual([
    { parameter: null, before: 'Old', after: 'New' },
    { parameter: 'limit', before: 'How many', after: null },
  ]);
  expect(coveredChanges(OLD, NEW, { name: 'seek', hidden: true })).toEqual([]);
});
