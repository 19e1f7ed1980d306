import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { JsonObject } from '../json.ts';
import { splitIntoChunks } from './chunks.ts';
import type { TraceEvent } from './event.ts';
import { Packer, type PutContent } from './packing.ts';
import { exchange, timed, words } from './testing/events.ts';
import { Unpacker } from './unpacking.ts';

const packEvent = (event: JsonObject, put: PutContent) => new Packer(put).event(event);
const unpackEvent = (json: string, get: (ref: string) => string) => new Unpacker(get).event(json);

function roundTrip(event: TraceEvent) {
  const contents: string[] = [];
  const packed = packEvent(event, (json) => String(contents.push(json) - 1));
  return unpackEvent(packed, (ref) => contents[Number(ref)]!);
}

const anyText = fc
  .tuple(
    fc.constantFrom('', '@@', '@@0', '\ud83d', '\u0000'),
    fc.string({ unit: 'binary' }),
    fc.constantFrom(1, 40, 900),
  )
  .map(([start, text, times]) => start + text.repeat(times));

test('any text and any arguments unpack to what was packed', async () => {
  await fc.assert(
    fc.property(anyText, anyText, fc.jsonValue(), (question, answer, value) => {
      const args = JSON.parse(JSON.stringify({ value, chain: null, ref: answer, body: question }));
      const events = timed([
        ...exchange(question, answer),
        { type: 'mcp.frame', step: null, server: answer, direction: 'sent', body: question },
        {
          type: 'tool.requested',
          step: 't',
          parent: null,
          callId: '',
          name: 'n',
          argumentsText: answer,
          arguments: args,
          tool: null,
          violations: [],
        },
      ]);
      expect(events.map(roundTrip)).toEqual(events);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('attributes unpack as they were, and a state that grew shares its start', () => {
  const refs = new Map<string, string>();
  const put = (json: string) => refs.get(json) ?? refs.set(json, `r${refs.size}`).get(json)!;
  const state = words(1, 30_000);
  packEvent({ attributes: { state } }, put);
  const before = refs.size;
  const attributes = { state: `${state} and more`, chain: null, ref: '@@0', list: [1, { a: 2 }] };
  const packed = packEvent({ attributes }, put);
  const contents = [...refs.keys()];
  expect(unpackEvent(packed, (ref) => contents[Number(ref.slice(1))]!)).toEqual({ attributes });
  expect(refs.size - before).toBeLessThan(7);
});

test('text that moved within a body still gives the same chunks', () => {
  const text = words(1, 30_000);
  const before = new Set(splitIntoChunks(text));
  const after = splitIntoChunks(`Something new. ${text}`);
  expect(after.length).toBeGreaterThan(20);
  expect(after.filter((chunk) => !before.has(chunk)).length).toBeLessThanOrEqual(2);
});

test('refuses a list that loops, and one that unpacks without bound', () => {
  expect(() => unpackEvent('{"context":{"chain":"a"}}', () => '["a","a"]')).toThrow(
    'a list is broken',
  );
  const large = JSON.stringify('x'.repeat(5_000_000));
  const link = (ref: string) => (ref === 'item' ? large : JSON.stringify([`${ref}+`, 'item']));
  expect(() => unpackEvent('{"body":{"chain":"a"}}', link)).toThrow('more than 400 MB');
});
