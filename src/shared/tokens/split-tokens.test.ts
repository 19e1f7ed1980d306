import { expect, test } from 'vitest';
import { formatIdSchema, type FormatId } from '../agent/agent.ts';
import { offerTools } from '../agent/offer-tools.ts';
import type { HistoryEntry } from '../formats/format.ts';
import { FORMATS } from '../formats/registry.ts';
import type { EventDraft } from '../trace/event.ts';
import { textMessage, textOf, type Message } from '../trace/message.ts';
import { timed } from '../trace/testing/events.ts';
import { formatCost, sumCosts } from './cost.ts';
import { splitTokens } from './split-tokens.ts';
import { tally, totalOf } from './token-split.ts';

const SYSTEM = 'Be brief.';
const RESULTS = { weather: 'Rain all day', constructor: 'Observation: a page' };
const TOOLS = ['weather', 'constructor', 'unused'].map((name) => ({
  server: 's',
  definition: { name, description: `Use ${name}`, inputSchema: { type: 'object' } },
}));

/** A character is a token here, so that every figure can be worked out. */
const countCharacters = async (text: string) => text.length;

function calling(name: string, format: FormatId): Message {
  if (format === 'react') return textMessage('assistant', `Action: ${name}\nAction Input: {}`);
  if (format === 'structured')
    return textMessage('assistant', `{"action":"${name}","action_input":{}}`);
  return {
    role: 'assistant',
    parts: [{ type: 'call', callId: 'same', name, argumentsText: '{}' }],
  };
}

function recorded(id: FormatId, template?: string) {
  const format = FORMATS[id];
  const tools = offerTools(TOOLS, {}, format);
  const history: HistoryEntry[] = [
    { kind: 'user', message: textMessage('user', 'Observation: mine') },
  ];
  for (const [name, text] of Object.entries(RESULTS)) {
    const message = calling(name, id);
    const decision = format.parse(
      { message, finishReason: null, cutOff: null, usage: null, notes: [] },
      tools,
    );
    const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' } as const;
    history.push({
      kind: 'reply',
      message,
      decision,
      results: [{ content: [{ type: 'text', text }, image], isError: false }],
    });
  }
  const contexts = [1, 2, 3].map(
    (length) =>
      format.render({ system: SYSTEM, template, tools, history: history.slice(0, length) })
        .messages,
  );
  const events = contexts.flatMap((context, index): EventDraft[] => [
    { type: 'model.started', step: `m${index}`, model: 'm', format: id },
    { type: 'model.context', step: `m${index}`, context, tools, seenBefore: 0 },
  ]);
  return { events: timed(events), tools, contexts };
}

test.each(formatIdSchema.options)('in the %s format, each character is in one part', async (id) => {
  const { events, tools, contexts } = recorded(id);
  const asked: string[] = [];
  const { calls, toolLists } = await splitTokens(
    events,
    async (text) => asked.push(text) && text.length,
  );
  expect(asked).toEqual([...new Set(asked)]);

  const schemas = tools.map(({ name, sentAs }) => ({ name, tokens: sentAs.length }));
  expect(toolLists).toEqual([schemas]);
  const prefix = id === 'tools' ? 0 : 'Observation: '.length;
  const results = Object.entries(RESULTS).map(([name, text]) => ({
    name,
    tokens: prefix + text.length,
  }));
  expect(calls.map((call) => call.results)).toEqual([[], results.slice(0, 1), results]);
  expect(calls.map(({ images }) => images)).toEqual([0, 1, 2]);
  expect(calls[0]?.parts.history).toBe('Observation: mine'.length);

  const said = contexts[2]?.map(({ parts }) => textOf(parts)).join('') ?? '';
  const apart =
    id === 'tools' ? `weather{}constructor{}${tools.map(({ sentAs }) => sentAs).join('')}` : '';
  expect(calls.map(({ parts }) => totalOf(parts))[2]).toBe(said.length + apart.length);

  expect(tally(calls, toolLists).tools.get('weather')).toEqual({
    schemas: 3 * (schemas[0]?.tokens ?? 0),
    results: 2 * (prefix + RESULTS.weather.length),
  });
});

test('schemas count as often as a template lists them', async () => {
  const partsWith = async (template: string) =>
    (await splitTokens(recorded('react', template).events, countCharacters)).calls[0]?.parts;
  const once = await partsWith('{tools}');
  expect((await partsWith('{tools}{tools}'))?.schemas).toBe(2 * (once?.schemas ?? 0));
  expect(await partsWith('None')).toMatchObject({ schemas: 0, system: `${SYSTEM}\n\nNone`.length });
});

test('a small cost keeps its digits, and a partial one says so', () => {
  const cost = (usd: number, estimated = false) => ({ usd, complete: true, estimated });
  const sums = [
    [cost(0)],
    [cost(0.000_042)],
    [cost(1234.5)],
    [cost(0.05, true)],
    [cost(0.1), null],
  ];
  expect(sums.map(sumCosts).map((sum) => sum && formatCost(sum))).toEqual([
    '$0.00',
    '$0.000042',
    '$1,234.50',
    '≈$0.050',
    '≥$0.10',
  ]);
  expect(sumCosts([null])).toBeNull();
});
