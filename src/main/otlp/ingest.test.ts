import { expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../shared/errors.ts';
import { seededRandom, shuffled } from '../../shared/experiment/random.ts';
import type { JsonObject } from '../../shared/json.ts';
import {
  answered,
  asked,
  chat,
  log,
  logsRequest,
  said,
  span,
  toolRun,
  TRACE_ID,
  tracesRequest,
} from '../../shared/spans/testing/spans.ts';
import { eventsOfType } from '../../shared/trace/event.ts';
import { foldTrace } from '../../shared/trace/fold.ts';
import { textOf } from '../../shared/trace/message.ts';
import { openDatabase } from '../store/database.ts';
import { openOperations } from '../store/operations.ts';
import { scratchFolder } from '../testing/scratch.ts';
import { Ingest, LARGE_TRACE_RECORDS, PATIENCE_MS } from './ingest.ts';
import { encodeProtobuf } from './protobuf.ts';

function openBench() {
  const home = scratchFolder();
  const [db, store] = [openDatabase(home), openOperations(home)];
  onTestFinished(() => [db, store].forEach((each) => each.close()));
  // With `step` above zero, every derivation seems slow, and so the next is put off.
  const clock = { now: 0, step: 0 };
  const start = () => new Ingest(db, () => (clock.now += clock.step));
  let ingest = start();
  function send(items: readonly JsonObject[], encoding: 'json' | 'protobuf' = 'json'): void {
    const { traces = [], logs = [] } = Object.groupBy(items, (item) =>
      'body' in item ? 'logs' : 'traces',
    );
    for (const signal of ['traces', 'logs'] as const) {
      const json = JSON.stringify(signal === 'logs' ? logsRequest(logs) : tracesRequest(traces));
      const body =
        encoding === 'json' ? new TextEncoder().encode(json) : encodeProtobuf(signal, json);
      ingest.take({ signal, encoding, compression: null, body });
    }
  }
  return {
    db,
    store,
    clock,
    send,
    restart: () => void (ingest = start()),
    wait(ms: number) {
      clock.now += ms;
      ingest.catchUp();
    },
    count: (sql: string) => db.get<{ count: number }>(`SELECT ${sql}`)!.count,
  };
}

/** An agent's spans in the order that they end. The last call's content is in logs. */
function agentRun(turns: number, resultLength = 200): JsonObject[] {
  const history: unknown[] = [said('user', 'Plan my trip.')];
  const items: JsonObject[] = [];
  for (let turn = 0; turn < turns; turn++) {
    const [at, id, args] = [turn * 10, 10 + turn * 3, { day: turn }];
    const random = seededRandom(turn);
    const result = Array.from({ length: resultLength / 10 }, () =>
      random().toString(36).slice(2, 11),
    ).join(' ');
    const call = asked('same-id', 'lookup', args);
    items.push(
      span([id, 1], 'chat', [at, at + 4], chat(history, call)),
      span([id + 1, id + 2], 'SELECT', [at + 6, at + 7], { 'db.rows': turn }),
      log(id + 1, at + 6.5, '', `read ${turn} rows`),
      span([id + 2, 1], 'run', [at + 5, at + 8], toolRun('same-id', 'lookup', args, result)),
    );
    history.push(call, answered('same-id', result));
  }
  const end = turns * 10;
  return [
    ...items,
    log(2, end + 1, 'gen_ai.system.message', { content: 'Sum up.' }),
    log(2, end + 2, 'gen_ai.user.message', { content: 'In one word.' }),
    log(2, end + 3, 'gen_ai.choice', { message: { content: 'Done.' } }),
    span([2, 1], 'chat', [end, end + 4], { 'gen_ai.operation.name': 'chat' }),
    span([1, 0], 'trip', [0, end + 5], { 'gen_ai.operation.name': 'invoke_agent' }),
  ];
}

test('late, shuffled and repeated spans and logs give the same trace, across restarts', () => {
  const { store, clock, send, restart, wait, count } = openBench();
  const items = agentRun(3);
  const stored = () => [store.report(TRACE_ID), store.steps(TRACE_ID), store.events(TRACE_ID)];
  send(items);
  const expected = stored();
  expect(store.report(TRACE_ID)).toMatchObject({
    title: 'Plan my trip.',
    status: 'ok',
    answer: 'Done.',
    modelCalls: 4,
    toolCalls: [0, 1, 2].map((day) => ({ arguments: { day }, status: 'ok' })),
  });

  for (let seed = 0; seed < 20; seed++) {
    store.delete(TRACE_ID);
    expect(count('count(*) AS count FROM content_packs')).toBe(0);
    const random = seededRandom(seed);
    const queue = shuffled([...items, ...items.filter(() => random() < 0.3)], random);
    clock.step = seed % 2 === 0 ? 0 : 30;
    while (queue.length > 0) {
      send(queue.splice(0, 1 + random() * 6), random() < 0.5 ? 'json' : 'protobuf');
      if (random() < 0.2) restart();
      if (random() < 0.2) wait(random() < 0.5 ? 1000 : PATIENCE_MS);
    }
    wait(1000);
    expect(stored(), `seed ${seed}`).toEqual(expected);
  }
});

test('spans that go on from the last are appended, and the root makes a new revision', () => {
  const { store, send } = openBench();
  const items = agentRun(2);
  send(items.slice(0, 1));
  send(items.slice(1, 4));
  expect(store.get(TRACE_ID)).toMatchObject({ status: 'running', source: 'otlp', modelCalls: 1 });
  const before = store.get(TRACE_ID).revision ?? 0;
  send(items.slice(4, 5));
  expect(store.get(TRACE_ID).modelCalls).toBe(2);
  expect(store.get(TRACE_ID).revision ?? 0).toBe(before);

  store.rename(TRACE_ID, 'Mine');
  send(items.slice(-1));
  expect(store.get(TRACE_ID)).toMatchObject({ status: 'ok', title: 'Mine', revision: before + 1 });
  const cursor = store.latestCursor();
  send(items.slice(-1));
  expect(store.latestCursor()).toBe(cursor);
});

test('a dear trace is derived when its sender pauses, even after a crash, and ends without a root', () => {
  const { store, clock, send, restart, wait } = openBench();
  const items = agentRun(2);
  clock.step = 30;
  send(items.slice(0, 1));
  send(items.slice(4, 5));
  expect(store.get(TRACE_ID).modelCalls).toBe(1);
  restart();
  wait(0);
  expect(store.get(TRACE_ID)).toMatchObject({ modelCalls: 2, status: 'running' });
  wait(PATIENCE_MS);
  expect(store.get(TRACE_ID).status).toBe('ok');
});

test('a large trace is derived after the answer, in slices, and anew after a crash among them', () => {
  const { db, store, send, restart, wait } = openBench();
  const count = LARGE_TRACE_RECORDS + 20;
  const children = Array.from({ length: count }, (_, at) =>
    span([at + 2, 1], 'step', [at, at + 1]),
  );
  send(children.slice(0, 10));
  send([...children.slice(10), span([1, 0], 'job', [0, count])]);
  expect(store.get(TRACE_ID)).toMatchObject({ steps: 10, status: 'running' });

  let ticks = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => ticks++ / 8);
  onTestFinished(() => clock.mockRestore());
  const write = db.write.bind(db);
  vi.spyOn(db, 'write')
    .mockImplementationOnce(write)
    .mockImplementationOnce(() => {
      throw new Error('killed');
    });
  expect(() => wait(0)).toThrow('killed');
  expect(store.get(TRACE_ID).steps).toBeGreaterThan(10);
  expect(store.get(TRACE_ID).steps).toBeLessThan(count);

  restart();
  wait(0);
  expect(store.get(TRACE_ID)).toMatchObject({ steps: count + 1, status: 'ok' });
  expect(store.steps(TRACE_ID)).toEqual(foldTrace(store.events(TRACE_ID)).steps);
  expect(store.unsettledSpanTraces()).toEqual([]);
});

test('logs of one instant keep their order, and a message that is said twice', () => {
  const { store, send } = openBench();
  const roles = ['user', 'assistant', 'user'];
  const logs = roles.map((role) =>
    log(1, 0, `gen_ai.${role}.message`, { content: `${role} says hi` }),
  );
  send(logs);
  send(logs);
  const [seen] = eventsOfType(store.events(TRACE_ID), 'model.context');
  expect(seen!.context.map(({ parts }) => textOf(parts))).toEqual(
    roles.map((role) => `${role} says hi`),
  );
});

test('a history is stored once, for spans and events together', () => {
  const { send, count } = openBench();
  const [turns, resultLength] = [30, 5000];
  send(agentRun(turns, resultLength));
  const bytes =
    count('sum(length(data)) AS count FROM content_packs') +
    count('sum(length(data)) AS count FROM span_batches') +
    count('sum(length(data)) AS count FROM events');
  expect(bytes).toBeLessThan(1.5 * turns * resultLength);
});

test('a value that is nested without end stays text', () => {
  const { store, send } = openBench();
  const deep = `[{"role":"user","content":${'['.repeat(50_000)}${']'.repeat(50_000)}}]`;
  const call = { 'gen_ai.operation.name': 'chat', 'gen_ai.input.messages': deep };
  send([span([2, 1], 'chat', [1, 2], call), span([1, 0], 'job', [0, 3])]);
  expect(store.steps(TRACE_ID)).toMatchObject([
    { name: 'job' },
    { kind: 'user' },
    { kind: 'model' },
  ]);
});

test('a request with values of the wrong type anywhere is taken, or refused with its cause', () => {
  const { db, store } = openBench();
  const ingest = new Ingest(db);
  const odd = [null, -1, 1e300, true, '', 'x', '__proto__', '[null]', '{"role":7}', [], [[]], {}];
  const items = agentRun(1);
  const whole = {
    ...tracesRequest(items.filter((item) => !('body' in item))),
    ...logsRequest(items.filter((item) => 'body' in item)),
  };
  const faults = new Set<string>();
  for (let seed = 0; seed < 150; seed++) {
    const random = seededRandom(seed);
    const spoil = (_key: string, value: unknown): unknown => {
      if (random() < 0.02) return structuredClone(odd[Math.floor(random() * odd.length)]);
      const isJson = typeof value === 'string' && value.startsWith('[{');
      return isJson ? JSON.stringify(JSON.parse(value), spoil) : value;
    };
    const json = JSON.stringify(whole, spoil).replaceAll(TRACE_ID, `f${seed}`);
    const body = new TextEncoder().encode(json);
    try {
      ingest.take({ signal: 'traces', encoding: 'json', compression: null, body });
      ingest.catchUp(0);
      // An export checks each event.
      for (const { id } of store.list({ limit: 1, offset: 0 })) store.export(id);
    } catch (error) {
      if (!(error instanceof InputError)) faults.add(`seed ${seed}: ${String(error)}`);
    }
  }
  expect([...faults]).toEqual([]);
});
