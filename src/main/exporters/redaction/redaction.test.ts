import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { eventsOfType, type EventDraft } from '../../../shared/trace/event.ts';
import { textMessage } from '../../../shared/trace/message.ts';
import { exchange } from '../../../shared/trace/testing/events.ts';
import { record } from '../../store/testing/record.ts';
import { scratchStore } from '../../testing/scratch.ts';
import { writeExport } from '../export-trace.ts';
import { EXPORTERS } from '../registry.ts';
import { openSource } from '../source.ts';
import { applyEdits, editsOf } from './edits.ts';
import { Finder } from './finder.ts';
import { Patterns } from './patterns.ts';
import { KEY_RULES } from './rules.ts';

const TAIL = 'Zq81LmT4vXc9Rb27KdWp50Hs';
const KEY = `sk-proj-${TAIL}`;

function masked(text: string, ...patterns: string[]): string {
  const finder = new Finder([...KEY_RULES, ...new Patterns(patterns).rules]);
  return applyEdits(text, editsOf(finder.find(text)));
}

const streamOf = (pieces: string[]) =>
  pieces
    .map(
      (content) => `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`,
    )
    .join('');

test.each([
  [`Use ${KEY}.`, 'Use [masked].'],
  [`?q=a%20${KEY}&b`, '?q=a%20[masked]&b'],
  [`ghp_${TAIL}${TAIL}`, '[masked]'],
  [`id AKIA${'A1'.repeat(8)} x`, 'id [masked] x'],
  [`Authorization: Bearer ${TAIL}`, 'Authorization: Bearer [masked]'],
  ['postgres://ann:hunter2@db/x', 'postgres://ann:[masked]@db/x'],
  ['DB_PASSWORD=hunter2hunter2\nA=1', 'DB_PASSWORD=[masked]\nA=1'],
  ['{"api_key": "abcdefgh", "n": 1}', '{"api_key": "[masked]", "n": 1}'],
  ['a -----BEGIN PRIVATE KEY-----\nAA\n-----END PRIVATE KEY----- b', 'a [masked] b'],
  [`Input: {"a":"x\\n\\u0073k-proj-${TAIL}"} cut`, 'Input: {"a":"x\\n[masked]"} cut'],
])('masks the key in %j', (text, expected) => {
  expect(masked(text)).toBe(expected);
});

test.each([
  'The password: required for this task-management-application-server',
  '{"max_tokens":100000000,"progressToken":"a1b2c3d4e5","password":{"type":"string"}}',
  '{"token":"${GITHUB_TOKEN}","authorization":"[masked]"}',
  'A bearer instrument of sk-learn-compatible-estimators',
])('leaves %j alone', (text) => {
  expect(masked(text)).toBe(text);
});

test('a pattern keeps JSON valid, at any depth', () => {
  const nested = (value: unknown) => JSON.stringify({ result: JSON.stringify(value), n: 2 });
  expect(masked(nested({ card: 4_111_111_111_111_111, a: 1 }), String.raw`\d{16}`)).toBe(
    nested({ card: '[masked]', a: 1 }),
  );
  expect(masked(nested({ ssn: '12"3', a: 1 }), '"ssn":.*')).toBe(nested({ ssn: '[masked]', a: 1 }));
  expect(masked(nested({ a: 'ACME é' }), '(?i)^acme')).toBe(nested({ a: '[masked] é' }));
});

test('a secret is masked however a stream cuts and escapes it', () => {
  const argumentsText = JSON.stringify({ note: `line\n${KEY} "ok"` }).replace('sk', '\\u0073k');
  const cuts = fc.uniqueArray(fc.nat(argumentsText.length), { maxLength: 20 });
  fc.assert(
    fc.property(cuts, (places) => {
      const ends = [...places.toSorted((a, b) => a - b), argumentsText.length];
      const pieces = ends.map((end, index) => argumentsText.slice(ends[index - 1] ?? 0, end));
      const joined = masked(streamOf(pieces))
        .split('\n\n')
        .slice(0, -1)
        .map((event) => JSON.parse(event.slice(6)).choices[0].delta.content)
        .join('');
      expect(JSON.parse(joined)).toEqual({ note: 'line\n[masked] "ok"' });
    }),
    { seed: 7 },
  );
});

test('no format holds a secret, and the redacted trace imports whole', async () => {
  const store = await scratchStore();
  const answer = `Thought: ${KEY}\nFinal Answer: opensesame42 for ann@example.com`;
  const pieces = answer.match(/[^]{1,7}/g) ?? [];
  const drafts = exchange(`password=opensesame42 ${'x '.repeat(3000)}`, answer).flatMap(
    (event): EventDraft[] => {
      if (event.type === 'model.ended') {
        const spans = [
          { role: 'answer' as const, start: answer.indexOf('open'), end: answer.length },
        ];
        return [{ ...event, decision: { ...event.decision, spans } }];
      }
      if (event.type !== 'model.delta') return [event];
      const response = { attempt: 1, status: 200, headers: {}, body: streamOf(pieces) };
      return [
        ...pieces.map((text) => ({ ...event, text })),
        { type: 'http.response', step: event.step, ...response },
      ];
    },
  );
  const id = await record(store, drafts, `Try ${KEY.slice(0, 14)}…`);
  const patterns = [String.raw`\w{1,64}@example\.com`, String.raw`\b(?:ok|user|final)\b`, 'absent'];
  const { source, preview } = await openSource(store, id, { patterns });

  expect(preview?.unmatched).toContain('absent');
  expect(preview?.values).toContainEqual(
    expect.objectContaining({ rule: 'Named secret', hint: 'ope…', place: 'A user message' }),
  );
  const secrets = new RegExp(`${TAIL.slice(0, 5)}|opensesame|ann@example`);
  expect(JSON.stringify(preview)).not.toMatch(secrets);
  for (const format of EXPORTERS.keys()) {
    expect(JSON.stringify(await writeExport(source, format)), format).not.toMatch(secrets);
  }

  const other = await scratchStore();
  const copy = await other.import(Buffer.from(await source.traceFile()), 'file', 'import');
  const events = await other.events(copy.id);
  const expected = 'Thought: [masked]\nFinal Answer: [masked] for [masked]';
  const [ended] = eventsOfType(events, 'model.ended');
  const [span] = ended?.decision.spans ?? [];
  expect(copy).toMatchObject({ title: 'Try [masked]…', status: 'ok', steps: 2 });
  expect(ended?.message).toEqual(textMessage('assistant', expected));
  expect(expected.slice(span?.start, span?.end)).toBe('[masked] for [masked]');
  const deltas = eventsOfType(events, 'model.delta').map(({ text }) => text);
  expect(deltas.join('')).toBe(expected);
  expect(eventsOfType(events, 'http.response')[0]?.body).toBe(streamOf(deltas));
  expect((await store.report(id)).answer).toBe(answer);
});

test('a pattern that is broken or costly is refused by name', async () => {
  const store = await scratchStore();
  const id = await record(store, exchange(`${'a'.repeat(60)}!`, 'No'));
  const redact = (pattern: string) => openSource(store, id, { patterns: ['fine', pattern] });
  await expect(redact('(a')).rejects.toThrow('The pattern (a is not a regular expression');
  await expect(redact('(a+)+$')).rejects.toThrow('The pattern (a+)+$ takes too long');
});

test('a request that carries on from an earlier one gives the hits of a search from its start', () => {
  const say = fc.constantFrom('plain, "quoted" words '.repeat(60), `key ${KEY},`, '{"a":[1,2]}');
  const message = fc.oneof(fc.record({ content: say }), fc.constant({ api_key: TAIL, n: 12 }));
  const change = fc.tuple(fc.nat(3), fc.array(message, { minLength: 4, maxLength: 12 }));
  fc.assert(
    fc.property(fc.array(change, { minLength: 4, maxLength: 8 }), (changes) => {
      const finder = new Finder(KEY_RULES);
      const messages: object[] = [];
      for (const [dropped, added] of changes) {
        messages.splice(messages.length - dropped, dropped, ...added);
        const body = JSON.stringify({ messages, tools: [KEY] }, null, dropped % 2);
        expect(finder.findInSeries(body, '', 'body')).toEqual(new Finder(KEY_RULES).find(body));
      }
    }),
    { seed: 3, numRuns: 40 },
  );
});
