import { describe, expect, test } from 'vitest';
import { seededRandom } from '../experiment/random.ts';
import { EventChecker } from './event-checker.ts';
import { traceEventSchema } from './event.ts';
import { textMessage, type Message } from './message.ts';
import { Packer } from './packing.ts';
import { words } from './testing/events.ts';
import { Unpacker } from './unpacking.ts';

const seen = (context: unknown[], tools: unknown[] = []) => ({
  type: 'model.context',
  at: 0,
  step: 'model',
  context,
  tools,
  seenBefore: 0,
});

const said = (seed: number) => textMessage('user', words(seed, 60));

function shelf() {
  const [refs, contents] = [new Map<string, string>(), new Map<string, string>()];
  const counts = { puts: 0, gets: 0 };
  function put(json: string): string {
    counts.puts++;
    const ref = refs.get(json) ?? `r${refs.size}`;
    refs.set(json, ref);
    contents.set(ref, json);
    return ref;
  }
  const get = (ref: string) => (counts.gets++, contents.get(ref)!);
  return { put, get, counts };
}

test('histories that grow, shrink, change and take turns pack as each would alone', () => {
  const [random, { put, get }] = [seededRandom(1), shelf()];
  const [checker, packer, unpacker] = [
    new EventChecker(),
    new Packer(put),
    new Unpacker(get, 9000),
  ];
  const threads = Array.from({ length: 6 }, () => [said(0)]);
  for (let turn = 1; turn < 300; turn++) {
    const history = threads[Math.floor(random() ** 2 * threads.length)]!;
    const at = Math.floor(random() * history.length);
    const luck = random();
    if (luck < 0.1) history.splice(at, 1 + random() * 3);
    else if (luck < 0.2) history[at] = said(turn);
    else if (luck < 0.9) history.push(said(turn));
    const body = JSON.stringify({ history, stream: true });
    const request = {
      type: 'http.request',
      at: 0,
      step: 'model',
      attempt: 1,
      url: '',
      headers: {},
    };
    for (const given of [seen(history), { ...request, body }]) {
      const event = checker.check(random() < 0.5 ? given : structuredClone(given));
      const packed = packer.event(event);
      expect(packed).toBe(new Packer(put).event(traceEventSchema.parse(given)));
      expect(JSON.stringify(unpacker.event(packed))).toBe(JSON.stringify(event));
    }
  }
});

test('twice the turns take twice the work to pack and to unpack', () => {
  function work(turns: number) {
    const { put, get, counts } = shelf();
    const [checker, packer, unpacker] = [new EventChecker(), new Packer(put), new Unpacker(get)];
    const history: Message[] = [];
    for (let turn = 0; turn < turns; turn++) {
      history.push(said(turn));
      unpacker.event(packer.event(checker.check(structuredClone(seen(history)))));
      unpacker.event(packer.event({ body: JSON.stringify(history) }));
    }
    return counts;
  }
  const [short, long] = [work(60), work(120)];
  expect(long.puts / short.puts).toBeLessThan(2.2);
  expect(long.gets / short.gets).toBeLessThan(2.2);
});

test('what is remembered still counts toward the limit on an event', () => {
  const { put, get } = shelf();
  const [packer, unpacker] = [new Packer(put), new Unpacker(get)];
  const item = 'x'.repeat(1_100_000);
  const text = put(JSON.stringify(item));
  let { chain } = packer.list('context', []);
  const lengthen = () => {
    for (let count = 0; count < 200; count++) chain = put(JSON.stringify([chain, text]));
    return JSON.stringify({ context: { chain } });
  };
  expect(unpacker.event(lengthen()).context).toHaveLength(200);
  expect(() => unpacker.event(lengthen())).toThrow('more than 400 MB');
});

describe('the checker', () => {
  test('keeps a change in the order of keys', () => {
    const checker = new EventChecker();
    const withFields = (providerFields: object) => seen([{ ...said(1), providerFields }]);
    checker.check(withFields({ a: 1, b: 2 }));
    expect(JSON.stringify(checker.check(withFields({ b: 2, a: 1 })))).toContain('{"b":2,"a":1}');
  });

  test('names the true place of a fault after a known start', () => {
    const checker = new EventChecker();
    checker.check(seen([said(1), said(2)]));
    expect(() => checker.check(seen([said(1), said(2), { role: 'user' }]))).toThrow(
      expect.objectContaining({
        issues: [expect.objectContaining({ path: ['context', 2, 'parts'] })],
      }),
    );
  });
});
