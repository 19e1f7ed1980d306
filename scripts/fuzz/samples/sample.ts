/** A valid input, as a value whose structure can be changed, and the way that it is written. */
export interface Sample {
  value: unknown;
  write(value: unknown): string | Uint8Array;
}

/** Stands for a value that is too deep for `JSON.stringify` to write. */
export const VERY_DEEP = '(very deep)';
const VERY_DEEP_TEXT = `${'{"a":['.repeat(5000)}${']}'.repeat(5000)}`;

export const json = (value: unknown): string =>
  JSON.stringify(value).replace(`"${VERY_DEEP}"`, VERY_DEEP_TEXT);

export const asDocument = (value: unknown): Sample => ({ value, write: json });

export const asLines = (records: unknown[]): Sample => ({
  value: records,
  write: (value) => [value].flat().map(json).join('\n'),
});

export const asText = (text: string): Sample => ({
  value: text.split('\n'),
  write: (value) =>
    [value]
      .flat()
      .map((line) => (typeof line === 'string' ? line : json(line)))
      .join('\n'),
});

// Every sample tells the same run, in which an agent looks up the weather.

export const ARGS = { city: 'Oslo', days: 2 };
export const SCHEMA = {
  type: 'object',
  properties: { city: { type: 'string', pattern: '^[A-Z]' }, days: { $ref: '#/$defs/days' } },
  required: ['city'],
  $defs: { days: { anyOf: [{ type: 'integer', minimum: 1 }, { enum: ['all'] }] } },
};
export const TOOL = { name: 'weather', description: 'Tells the weather.', parameters: SCHEMA };
export const CHAT_TOOLS = [{ type: 'function', function: TOOL }];
export const USAGE = { prompt_tokens: 10, completion_tokens: 5 };

export const QUESTION = { role: 'user', content: 'Oslo?' };
export const CALL = {
  role: 'assistant',
  content: null,
  tool_calls: [
    { id: 'c1', type: 'function', function: { name: 'weather', arguments: json(ARGS) } },
  ],
};
export const RESULT = { role: 'tool', tool_call_id: 'c1', content: '{"sky":"Snow","error":null}' };
export const ANSWER = { role: 'assistant', content: 'It snows.' };

export const timeAt = (second: number): string => `2026-03-01T10:00:0${second}.250Z`;
