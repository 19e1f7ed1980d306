import { expect, test } from 'vitest';
import { readCall } from '../read-call.ts';
import { editedTools } from './edited-tools.ts';

function reactCall(weather: string) {
  const content =
    `weather(city) - ${weather}\nclock(city) - Tells the time.\n\n` +
    'Action: the action to take, should be one of [weather, clock]\nAction Input: its input\n' +
    'Observation: its result\nFinal Answer: the answer';
  return readCall('chat', JSON.stringify({ messages: [{ role: 'user', content }] }))!;
}

test("a tool that was reworded in a text prompt keeps the agent's own words", () => {
  const { format, tools } = editedTools(reactCall('Rain or sun.'), reactCall('Gets data.'));
  expect(format).toBe('react');
  expect(tools?.map((tool) => [tool.description, tool.beforeProxy?.description])).toEqual([
    ['Rain or sun.', 'Gets data.'],
    ['Tells the time.', undefined],
  ]);
});
