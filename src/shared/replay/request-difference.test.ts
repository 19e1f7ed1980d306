import { expect, test } from 'vitest';
import { requestDifference, type SentRequest } from './request-difference.ts';

const toolWith = (changes = {}, city: object = { type: 'string' }) => ({
  name: 'weather',
  description: 'Gets it.',
  parameters: { type: 'object', properties: { city } },
  ...changes,
});
const search = toolWith({ name: 'search', description: 'Finds it.' });
const system = { role: 'system', content: 'Be brief.' };
const user = { role: 'user', content: 'Rain?' };

function sent({ tools = [toolWith(), search], format = 'tools', ...body } = {}): SentRequest {
  return { format, tools, body: JSON.stringify({ messages: [system, user], tools, ...body }) };
}

test.each([
  [{}, undefined],
  [{ format: 'react', temperature: 1 }, 'the format changed'],
  [{ tools: [toolWith({ description: 'New.' }), search] }, 'the description of weather changed'],
  [{ tools: [toolWith({ name: 'sky' }), search] }, 'the tool weather was renamed to sky'],
  [{ tools: [search] }, 'the tool weather was removed'],
  [{ tools: [toolWith(), search, toolWith({ name: 'add' })] }, 'the tool add was added'],
  [{ tools: [search, toolWith()] }, 'the order of the tools changed'],
  [{ tools: [toolWith({}, { type: 'number' }), search] }, 'the parameter city of weather changed'],
  [
    { tools: [toolWith({}, { type: 'string', description: 'Where.' }), search] },
    'the description of the parameter city of weather changed',
  ],
  [{ tools: [toolWith({ parameters: {} }), search] }, 'the parameter city of weather was removed'],
  [{ messages: [user] }, 'the system prompt changed'],
  [{ messages: [system, { ...user, content: 'Snow?' }] }, 'message 2 (user) changed'],
  [{ messages: [system] }, 'message 2 (user) was dropped'],
  [{ temperature: 1 }, "the request's temperature changed"],
])('difference %#', (changes, what) => {
  expect(requestDifference(sent(), sent(changes))?.what).toBe(what);
});
