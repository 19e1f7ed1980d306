import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decisionSchema } from '../trace/decision.ts';
import { textMessage, textOf } from '../trace/message.ts';
import type { HistoryEntry } from './format.ts';
import { FORMATS } from './registry.ts';
import { templateProblems } from './template.ts';
import { call, expectationOf, textReply, toolOf, TOOLS, warns } from './testing/replies.ts';
import { readToolListing } from './text/tool-listing.ts';

const PIECES = [
  'Thought:¦Action:¦Action Input:¦Observation:¦Final Answer:¦**Action:¦Result:¦Observ',
  '\nAction: get_weather\n¦\nAction: get_time¦\nAction Input: ¦{"action": ¦, "action_input": ',
  'get_weather¦"get_time"¦"Final Answer"¦None¦city=¦{"city": "Oslo"}¦"thought": "a"',
  '\n¦\r\n¦ ¦```¦```json\n¦`¦**¦<think>¦</think>¦🌧¦/*¦<|im_end|>',
  '{¦}¦[¦]¦(¦)¦"¦\'¦\\¦,¦:¦.¦1',
].flatMap((group) => group.split('¦'));
const soup = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 16, size: 'max' })
  .map((pieces) => pieces.join(''));
const awkwardText = fc.oneof(soup, fc.string({ unit: 'binary' }));
const values = fc.dictionary(
  awkwardText,
  fc.oneof(awkwardText, fc.integer(), fc.array(fc.boolean())),
  { maxKeys: 3, noNullPrototype: true },
);

const WRITERS = {
  react: (input: unknown) => `Action: get_weather\nAction Input: ${JSON.stringify(input, null, 1)}`,
  structured: (input: unknown) =>
    `Action:\n${JSON.stringify({ action: 'get_weather', action_input: input })}`,
};

describe.each(Object.values(FORMATS))('$label', (format) => {
  test('gives a sound decision for any text', async () => {
    const property = fc.property(soup, fc.constantFrom(null, null, 'Too long.'), (text, cutOff) => {
      const decision = decisionSchema.parse(format.parse(textReply(text, cutOff), TOOLS));
      const edges = [0, ...decision.spans.flatMap(({ start, end }) => [start, end]), text.length];
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      expect(decision.notes.some((note) => note.severity === 'error')).toBe(
        decision.kind === 'error',
      );
      if (decision.kind === 'error') expect(warns(decision)).toBe(false);
      else if (decision.spans.some(({ role }) => role === 'dropped'))
        expect(warns(decision)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 4000 });
  });

  // Work that grew with the square of the length would not end within the test's time limit.
  test('reads a long, repetitive reply', () => {
    for (const start of ['', 'Final Answer: ', 'Action: get_weather\nAction Input: ']) {
      for (const piece of ['Action:\n', '{"a":/*}', '<think>', '```\n', ' ', 'city=1,']) {
        const text = start + piece.repeat(200_000 / piece.length);
        expect(decisionSchema.safeParse(format.parse(textReply(text), TOOLS)).success).toBe(true);
      }
    }
  });

  test('renders earlier messages the same on every later call', async () => {
    const property = fc.property(fc.array(soup, { minLength: 1 }), (texts) => {
      const history = texts.flatMap((text): HistoryEntry[] => {
        const reply = textReply(text);
        const results = [{ content: [], isError: false }];
        return [
          { kind: 'user', message: textMessage('user', 'Hi') },
          { kind: 'reply', message: reply.message, decision: format.parse(reply, TOOLS), results },
        ];
      });
      const render = (entries: HistoryEntry[]) =>
        format.render({ system: 'Be brief.', template: undefined, tools: TOOLS, history: entries })
          .messages;
      const earlier = render(history.slice(0, -1));
      expect(render(history).slice(0, earlier.length)).toEqual(earlier);
      for (const message of render(history)) expect(textOf(message.parts).trim()).not.toBe('');
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe.each(['react', 'structured'] as const)('the %s format', (id) => {
  const format = FORMATS[id];

  test('reads back any arguments, with no notes', async () => {
    const property = fc.property(values, (input) => {
      const decision = format.parse(textReply(WRITERS[id](input)), TOOLS);
      expect(expectationOf(decision)).toEqual(call('get_weather', input));
      expect(decision.notes).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test('makes nothing of any strict prefix of a call', async () => {
    const property = fc.property(values, (input) => {
      const text = WRITERS[id](input);
      const prefixes = Array.from({ length: text.length }, (_, length) => text.slice(0, length));
      expect(
        prefixes.filter((prefix) => format.parse(textReply(prefix), TOOLS).kind !== 'error'),
      ).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('fills a template in one pass, after the system text', () => {
    const tool = toolOf('a', {}, [], 'Says {tool_names} and $&.');
    const template = '{"x": {tool_names}} {other}\n{tools}';
    expect(format.render({ system: 'Be {tools}.', template, tools: [tool], history: [] })).toEqual({
      messages: [
        textMessage('system', `Be {tools}.\n\n{"x": a} {other}\n${format.describeTool(tool)}`),
      ],
      tools: [],
    });
  });

  test('has a sound default template, from which the tools can be read back', () => {
    const [system] = format.render({
      system: undefined,
      template: undefined,
      tools: TOOLS,
      history: [],
    }).messages;
    expect(templateProblems(format.defaultTemplate ?? '')).toEqual([]);
    expect(readToolListing(textOf(system?.parts ?? []))).toEqual(TOOLS);
  });

  test('hands a result back as an observation, with its images', () => {
    const image = { type: 'image', mimeType: 'image/png', data: 'AA==' } as const;
    const made = { callId: 'a', name: 'b', argumentsText: '', arguments: {} };
    expect(
      format.renderResult(made, {
        content: [image, { type: 'text', text: 'Rain' }],
        isError: false,
      }),
    ).toEqual({
      role: 'user',
      parts: [{ type: 'text', text: 'Observation: Rain' }, image],
    });
  });
});

test('names the likely mistakes in a template', () => {
  expect(templateProblems('{tool_names} {input}')).toEqual([
    expect.stringContaining('no {tools}'),
    expect.stringContaining('{input} is sent as it is'),
  ]);
  expect(templateProblems('{tools} {"a": {b}}')).toEqual([]);
});
