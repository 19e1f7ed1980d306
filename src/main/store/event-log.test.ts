import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { foldTrace } from '../../shared/trace/fold.ts';
import { textMessage } from '../../shared/trace/message.ts';
import { exchange, numbered, timed, words } from '../../shared/trace/testing/events.ts';
import { scratchFolder } from '../testing/scratch.ts';
import { linesOf, type Block } from './blocks.ts';
import { replaceEvents } from './captured.ts';
import { openDatabase } from './database.ts';
import { appendEvents } from './event-log.ts';
import { openOperations } from './operations.ts';

function openTrace() {
  const home = scratchFolder();
  const [db, store] = [openDatabase(home), openOperations(home)];
  onTestFinished(() => [db, store].forEach((each) => each.close()));
  return { db, store, id: store.create({ title: 'Run', agentPath: null, rerunOf: null }) };
}

const history = [textMessage('user', words(1, 500)), textMessage('assistant', words(2, 500))];
/** Without its end, so that the store goes on remembering its history. */
const openTurn = () => timed(exchange(words(3, 500), 'Yes', history)).slice(0, -1);

test('a history whose append was rolled back is stored in full by the next', () => {
  const { store, id } = openTrace();
  expect(() => store.append(id, [...openTurn(), { type: 'nonsense' } as never])).toThrow(/type/);
  store.append(id, openTurn());
  expect(store.events(id)).toEqual(numbered(openTurn()));
});

test('a history that another connection has dropped is stored in full by the next append', () => {
  const { db, store, id } = openTrace();
  store.append(id, openTurn());
  db.write(() => replaceEvents(db, id, []));
  store.append(id, openTurn());
  expect(store.events(id)).toEqual(numbered(openTurn()));
});

test('a fork holds just the contents that it inherits, and outlives its parent', () => {
  const { store, id } = openTrace();
  const events = timed(exchange(words(3, 500), `unseen ${words(4, 500)}`, history));
  store.append(id, events);
  const beforeSeq = events.findIndex(({ type }) => type === 'model.delta') + 1;
  const point = { step: 'model-2', beforeSeq, without: [] };
  const fork = store.fork(id, { point, title: 'Fork', agentPath: null });
  store.interrupt(fork);
  store.delete(id);
  const { text } = store.export(fork);
  const other = openTrace().store;
  other.import(Buffer.from(text), 'fork.loopscope', 'import');
  expect(other.export(fork).text).toBe(text);
  expect(text).not.toContain('unseen');
});

test('a batch that is written in several parts has the steps of a plain fold', () => {
  const { store, id } = openTrace();
  const groups = Array.from({ length: 1100 }, (_, index) => `group-${index}`);
  const events = timed([
    ...groups.map((step) => ({ type: 'group.started', step, name: step, role: 'span' }) as const),
    ...groups.map((step) => ({ type: 'group.ended', step, error: null }) as const),
  ]);
  store.append(id, events);
  expect(store.steps(id)).toEqual(foldTrace(numbered(events)).steps);
});

test('events and steps read the same however they were cut into appends, blocks and pages', () => {
  const { store } = openTrace();
  const step = fc.nat(60).map((number) => `group\t"${number}`);
  const draft = fc.oneof(
    step.map((id) => ({ type: 'group.started', step: id, name: id, role: 'span' }) as const),
    step.map((id) => ({ type: 'group.ended', step: id, error: null }) as const),
    fc.constant({
      type: 'server.log',
      step: null,
      server: 's',
      stream: 'stderr',
      text: '\n',
    } as const),
    fc.constant({ type: 'run.ended', status: 'ok', answer: null, problem: null } as const),
  );
  const batch = fc.oneof(
    fc.array(draft, { maxLength: 3 }),
    fc.array(draft, { minLength: 60, maxLength: 140 }),
  );
  const check = (batches: Parameters<typeof timed>[0][], afterSeq: number) => {
    const id = store.create({ title: 'Run', agentPath: null, rerunOf: null });
    const appends = batches.map((drafts) => timed(drafts));
    for (const events of appends) store.append(id, events);
    const events = numbered(appends.flat());
    const { steps } = foldTrace(events);
    expect(store.events(id, { afterSeq })).toEqual(events.slice(afterSeq));
    expect(store.changedSteps({ id, afterSeq, limit: 1000 })).toEqual(
      steps.filter(({ lastSeq }) => lastSeq > afterSeq).toSorted((a, b) => a.lastSeq - b.lastSeq),
    );
    store.rebuild(id);
    expect(store.steps(id)).toEqual(steps);
    for (const each of steps.slice(0, 5)) {
      expect(store.step(id, each.id)).toEqual(each);
      expect(store.events(id, { step: each.id })).toEqual(
        events.filter((event) => 'step' in event && event.step === each.id),
      );
    }
  };
  const batches = fc.array(batch, { minLength: 4, maxLength: 12 });
  fc.assert(fc.property(batches, fc.nat(200), check), { seed: 1, numRuns: 15 });
});

test('deleting a trace leaves whole the contents that were packed with its own', () => {
  const { db, store } = openTrace();
  const traces = ['first', 'second', 'third'].map((name, index) => ({
    id: store.create({ title: name, agentPath: null, rerunOf: null }),
    events: timed(exchange(`${name} ${words(index, 500)}`, 'Yes', history)),
  }));
  db.write(() => traces.forEach(({ id, events }) => appendEvents(db, id, events)));
  const packed = () =>
    db.all<{ data: Block }>('SELECT data FROM content_packs').flatMap(({ data }) => linesOf(data));
  for (const { id, events } of traces) {
    expect(store.events(id)).toEqual(numbered(events));
    const { title } = store.get(id);
    expect(packed().join()).toContain(`${title} `);
    store.delete(id);
    expect(packed().join()).not.toContain(`${title} `);
  }
  expect(packed()).toEqual([]);
});
