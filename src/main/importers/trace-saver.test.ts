import { expect, test } from 'vitest';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { textMessage } from '../../shared/trace/message.ts';
import { exchange, timed } from '../../shared/trace/testing/events.ts';
import { openDatabase } from '../store/database.ts';
import { Owners } from '../store/owners.ts';
import { insertTrace } from '../store/traces.ts';
import { appendEvents } from '../store/event-log.ts';
import { pause } from '../store/write-lock.ts';
import { SLICE_MS } from '../store/slices.ts';
import { SmallTraces } from './small-traces.ts';
import { openImports } from './testing/import-text.ts';
import { TraceSaver } from './trace-saver.ts';

const EVENTS = timed([
  ...exchange('One?', 'Yes.'),
  ...exchange('Two?', 'No.', [textMessage('user', 'One?')]),
]);

/** Takes several transactions. */
function slowFile(events = EVENTS) {
  function* slowly(): Generator<TraceEvent> {
    for (const [index, event] of events.entries()) {
      if (index % 4 === 3) pause(SLICE_MS + 1);
      yield event;
    }
  }
  return { trace: { id: 'slow', title: 'Slow', rerunOf: null }, events: slowly() };
}

function rowsIn(home: string): unknown[] {
  const db = openDatabase(home);
  const rows = db.all('SELECT id, owner FROM traces');
  db.close();
  return rows;
}

test('a trace file lets other writers in, and shows only once it is whole', () => {
  const { home, saver, store } = openImports();
  const seen: unknown[] = [];
  const saved = saver.saveFile(slowFile(), () => {
    store.addAgentFile(`/agent-${seen.length}.json`);
    store.interruptOrphans();
    seen.push([...store.list({ limit: 9, offset: 0 }), ...store.setAsideIds('traces')]);
  });
  expect(seen.length).toBeGreaterThan(1);
  expect(seen.flat()).toEqual([]);
  expect(saved).toEqual({ id: 'slow', isNew: true });
  expect(store.events('slow')).toMatchObject(EVENTS);
  expect(saver.saveFile(slowFile(), () => {})).toEqual({ id: 'slow', isNew: false });
  expect(rowsIn(home)).toEqual([{ id: 'slow', owner: null }]);
});

test('a trace file that is damaged halfway, or whose import dies, leaves nothing', () => {
  const { home, saver, store } = openImports();
  const damaged = slowFile([...EVENTS, { type: 'user.message' } as TraceEvent]);
  expect(() => saver.saveFile(damaged, () => {})).toThrow();
  expect(rowsIn(home)).toEqual([]);

  const dying = new TraceSaver(home);
  expect(() => dying.saveFile(slowFile(), () => dying.close())).toThrow();
  expect(rowsIn(home)).toHaveLength(1);
  store.interruptOrphans();
  expect(rowsIn(home)).toEqual([]);
});

test('a small trace that the store refuses is named by its line, and those beside it are kept', () => {
  const { saver, store } = openImports();
  const [saved, refused]: [string[], number[]] = [[], []];
  const small = new SmallTraces(saver, {
    report: (_format, { id }) => void saved.push(id),
    attempt(line, work) {
      try {
        work();
      } catch {
        refused.push(line);
      }
    },
  });
  for (const [index, id] of ['a', 'bad', 'c'].entries()) {
    const events = id === 'bad' ? [{ type: 'user.message' } as TraceEvent] : EVENTS;
    small.offer({ heading: { id, title: id }, events, length: 1, format: 'f', line: index + 1 });
  }
  small.flush();
  expect({ saved, refused }).toEqual({ saved: ['a', 'c'], refused: [2] });
  expect(store.list({ limit: 9, offset: 0 }).map(({ id }) => id)).toEqual(['c', 'a']);
  expect(store.events('a')).toMatchObject(EVENTS);
});

test.each(['ends', 'dies'])('waits for another import of the same trace, which %s', (fate) => {
  const { home, saver, store } = openImports();
  const [db, other] = [openDatabase(home), new Owners(home)];
  const heading = { id: 'both', title: 'Both' };
  const events = timed(exchange('One?', 'Yes.'));
  db.write(() => {
    insertTrace(db, { ...heading, source: 'import', agentPath: null, rerunOf: null }, other.self());
    appendEvents(db, 'both', events.slice(0, 2));
  });
  const saved = saver.save(heading, events, () => {
    if (fate === 'dies') other.close();
    else db.write(() => appendEvents(db, 'both', events.slice(2)));
  });
  expect(saved).toEqual({ id: 'both', isNew: fate === 'dies' });
  expect(store.events('both')).toMatchObject(events);
  other.close();
  db.close();
});
