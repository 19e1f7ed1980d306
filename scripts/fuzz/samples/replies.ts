import { readFileSync } from 'node:fs';
import {
  completionBody,
  completionEvents,
} from '../../../src/main/models/chat/completion-writer.ts';
import { writeAnthropic } from '../../../src/main/models/testing/write-anthropic.ts';
import { writeResponses } from '../../../src/main/models/testing/write-responses.ts';
import { jsonOrNothing } from '../../../src/shared/json.ts';
import { objectOr } from '../../../src/shared/wire/values.ts';
import type { WireApi } from '../../../src/shared/wire/wire.ts';
import { ARGS, asDocument, asText, json, USAGE, type Sample } from './sample.ts';

const casesIn = (path: string): Record<string, string>[] =>
  readFileSync(new URL(`../../../src/${path}`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const parserCases = (format: string) =>
  casesIn('shared/formats/testing/parser-cases.jsonl')
    .filter((each) => each.format === format)
    .map(({ output = '' }) => asText(output));

const around = (before: string, value: unknown, after = ''): Sample => ({
  value,
  write: (changed) => before + json(changed) + after,
});

export const REACT_REPLIES = [
  ...parserCases('react'),
  around('Thought: I will look.\nAction: weather\nAction Input: ', ARGS),
  ...[
    "<think>Hm.</think>\n**Action:** `weather`\n**Action Input:** {'city': 'Oslo', 'days': None,}",
    'Thought 1: Look.\nAction 1: weather[Oslo]\nObservation 1: Snow\nAction 2: Finish[Yes.]',
    'Action: weather(city="Oslo", days=2)',
    'Action: weather\nAction Input: city=Oslo, days=2\nObserv',
    'Action: weather\nAction Input:\n```json\n{city: "Oslo" // here\n}\n```<|im_end|>',
    'Thought: I know.\nFinal Answer: It snows.\nQuestion: And now?',
  ].map(asText),
];

const ACTION = { action: 'weather', action_input: ARGS };

export const STRUCTURED_REPLIES = [
  ...parserCases('structured'),
  around('Thought: I will look.\nAction:\n```json\n', ACTION, '\n```'),
  around('', [ACTION, { action: 'Final Answer', action_input: 'It snows.' }]),
  around('<tool_call>', { name: 'weather', arguments: json(ARGS) }, '</tool_call>'),
  asText('{"action": "Final Answer", "action_input": "It "snows"\n\\u00e9."}'),
];

const COMPLETION = {
  id: 'r1',
  model: 'small',
  reasoning: 'Look up.',
  text: 'One moment.',
  calls: ['c1', 'c2'].map((id) => ({ id, name: 'weather', argumentsText: '{"city": "Oslo"}' })),
  finishReason: 'tool_calls',
  usage: USAGE,
  seal: 'signed',
};

function asStream(body: string): Sample {
  const data = Array.from(body.matchAll(/^data: (.*)/gm), ([, each = '']) => each);
  if (data.length === 0) return asDocument(JSON.parse(body));
  const written = (event: unknown) => {
    const { type } = objectOr(event);
    const name = typeof type === 'string' ? `event: ${type}\n` : '';
    return `${name}data: ${typeof event === 'string' ? event : json(event)}\n\n`;
  };
  return {
    value: data.map((each) => jsonOrNothing(each) ?? each),
    write: (events) => [events].flat().map(written).join(''),
  };
}

/** The stream comes first. */
export const BODIES: Record<WireApi, string[]> = {
  chat: [
    completionEvents(COMPLETION).join(''),
    completionBody(COMPLETION),
    ...casesIn('main/models/testing/stream-cases.jsonl').map(({ body = '' }) => body),
  ],
  responses: [true, true, false].map((stream) => writeResponses(COMPLETION, stream).join('')),
  anthropic: [true, true, false].map((stream) => writeAnthropic(COMPLETION, stream).join('')),
};

export const bodySamples = (api: WireApi): Sample[] => BODIES[api].map(asStream);
