import { statSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { textMessage, type Message } from '../../shared/trace/message.ts';
import { exchange, numbered, timed, words } from '../../shared/trace/testing/events.ts';
import { scratchFolder, scratchStore } from '../testing/scratch.ts';
import { databasePath } from './database.ts';
import { openStore, type Store } from './store.ts';
import { record } from './testing/record.ts';

const search = (store: Store, text: string) => store.list({ search: text, limit: 50, offset: 0 });
const titlesFound = async (store: Store, text: string) =>
  (await search(store, text)).map(({ title }) => title);

function count(home: string, table: string): unknown {
  const db = new Sqlite(databasePath(home), { readonly: true });
  try {
    return db.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  } finally {
    db.close();
  }
}

test('gives back the events, whole or in windows', async () => {
  const store = await scratchStore();
  const drafts = exchange(words(1, 5000), 'Yes \u0000 \ud83d');
  const id = await record(store, drafts);
  expect(await store.events(id)).toEqual(numbered(timed(drafts)));
  expect(await store.events(id, { step: 'model-0', afterSeq: 3, limit: 2 })).toMatchObject([
    { seq: 4 },
    { seq: 5 },
  ]);
  expect(await store.events(id, { types: ['run.ended'] })).toMatchObject([{ seq: 8 }]);
  expect(await store.changedSteps({ id, afterSeq: 2, limit: 9 })).toMatchObject([
    { id: 'model-0' },
  ]);
});

test('a long conversation takes a small part of the bytes that it sent', async () => {
  const home = scratchFolder();
  const store = await openStore(home);
  const id = await record(store, []);
  const history: Message[] = [];
  let sentBytes = 0;
  for (let turn = 0; turn < 150; turn++) {
    const [question, answer] = [words(turn, 250), words(1000 + turn, 50)];
    await store.append(id, timed(exchange(question, answer, history)));
    sentBytes += JSON.stringify(history).length;
    history.push(textMessage('user', question), textMessage('assistant', answer));
  }
  const exported = await store.export(id);
  await store.close();
  expect(statSync(databasePath(home)).size / sentBytes).toBeLessThan(0.15);
  expect(exported.text.length / sentBytes).toBeLessThan(0.15);
});

test('steps, totals and the search index can be rebuilt from the events', async () => {
  const home = scratchFolder();
  const store = await scratchStore(home);
  const id = await record(store, exchange('Any rain?', 'Drizzle'));
  const before = [await store.get(id), await store.steps(id), await search(store, 'drizzle')];
  const db = new Sqlite(databasePath(home));
  db.exec(`DELETE FROM steps; UPDATE traces SET totals = '{}'`).close();
  await store.rebuild(id);
  expect([await store.get(id), await store.steps(id), await search(store, 'drizzle')]).toEqual(
    before,
  );
});

test.each([
  ['{"city": "Z\\u00fcrich"}', 'zurich', 'Zürich'],
  ['[{"city": "\\u5927\\u962a"}]', '大阪', '大阪'],
  ['{"log": "one\\ntimeout"}', 'timeout', 'timeout'],
  ['{"path": "C:\\\\temp"}', 'temp', 'temp'],
  ['[INFO] C:\\temp', 'temp', 'temp'],
  ['\u001b[1;31mFAILED\u001b[0m', 'failed', 'FAILED'],
])('search reads through the escapes of %j', async (text, word, match) => {
  const store = await scratchStore();
  await record(store, exchange('Well?', text));
  expect(await search(store, word)).toMatchObject([{ match: { match } }]);
});

test('a batch with a bad event is not stored in part', async () => {
  const store = await scratchStore();
  const id = await record(store, []);
  const events = [...timed(exchange('Hi', 'Hello')), { type: 'nonsense' } as never];
  await expect(store.append(id, events)).rejects.toThrow(/type/);
  expect(await store.events(id)).toEqual([]);
});

test('finds a trace by a unique start of its id', async () => {
  const store = await scratchStore();
  const ids = await Promise.all(Array.from({ length: 17 }, () => record(store, [])));
  const shared = ids.map((id) => id[0]!).find((first, index, all) => all.indexOf(first) !== index)!;
  expect((await store.getByPrefix(ids[0]!.slice(0, 10))).id).toBe(ids[0]);
  await expect(store.getByPrefix(shared)).rejects.toThrow('Several traces');
  await expect(store.getByPrefix('%')).rejects.toThrow('No trace');
  await expect(store.getByPrefix('')).rejects.toThrow('No trace');
});

test("another store sees this one's changes, and leaves its run alone until it is gone", async () => {
  const home = scratchFolder();
  const [runner, watcher] = [await openStore(home), await scratchStore(home)];
  const cursor = await watcher.latestCursor();
  const id = await record(runner, exchange('Hi', 'Hello').slice(0, 6));
  expect((await watcher.changesAfter(cursor)).ids).toEqual([id]);
  await watcher.interruptOrphans();
  expect((await watcher.get(id)).status).toBe('running');
  await expect(watcher.delete(id)).rejects.toThrow('still running');

  await runner.close();
  await watcher.interruptOrphans();
  expect(await watcher.get(id)).toMatchObject({ status: 'interrupted', endedAt: 1050 });
  expect((await watcher.steps(id)).map(({ status }) => status)).toEqual(['ok', 'interrupted']);
});

test('deleting frees what only that trace used', async () => {
  const home = scratchFolder();
  const store = await scratchStore(home);
  const question = `shared ${words(1, 3000)}`;
  const kept = await record(store, exchange(question, 'kept'), 'Kept');
  const [contents, events] = [count(home, 'content_hashes'), await store.events(kept)];
  await store.delete(await record(store, exchange(question, `doomed ${words(2, 3000)}`), 'Gone'));

  expect(count(home, 'content_hashes')).toBe(contents);
  expect(count(home, 'pragma_freelist_count WHERE freelist_count > 0')).toBe(0);
  expect(await store.events(kept)).toEqual(events);
  expect(await titlesFound(store, 'shared')).toEqual(['Kept']);
  // A new content can take a deleted one's key, and must not be found by its words.
  await record(store, exchange('fresh', 'fresher'));
  expect([await titlesFound(store, 'doomed'), await titlesFound(store, 'gone')]).toEqual([[], []]);
});

describe('search', () => {
  async function storeWithTexts() {
    const store = await scratchStore();
    await record(
      store,
      exchange('Weather in São Paulo?', `${words(3, 40)} Bring an Umbrella today.`),
      'First',
    );
    await record(
      store,
      exchange('東京の天気は？', 'An umbrella is NOT needed (100%).'),
      'Second ☂',
    );
    return store;
  }

  test('matches starts of words, phrases, titles and unspaced scripts', async () => {
    const store = await storeWithTexts();
    const searches = [
      'UMBR',
      'sao umbrella',
      '"umbrella today"',
      '"today umbrella"',
      '天気',
      'first weather',
      '☂',
      '  ',
    ];
    expect(await Promise.all(searches.map((text) => titlesFound(store, text)))).toEqual([
      ['Second ☂', 'First'],
      ['First'],
      ['First'],
      [],
      ['Second ☂'],
      ['First'],
      ['Second ☂'],
      ['Second ☂', 'First'],
    ]);
  });

  test('takes query syntax as text', async () => {
    const store = await storeWithTexts();
    for (const text of ['NOT needed', '(100%)', 'needed"', "needed' --", '^needed*']) {
      expect(await titlesFound(store, text)).toEqual(['Second ☂']);
    }
  });

  test('gives a snippet, and the step', async () => {
    const store = await storeWithTexts();
    expect((await search(store, 'sao'))[0]?.match).toEqual({
      step: 'user-0',
      before: 'Weather in ',
      match: 'São',
      after: ' Paulo?',
    });
    expect((await search(store, 'umbrella'))[1]?.match).toMatchObject({
      step: 'model-0',
      before: expect.stringMatching(/^….* Bring an $/),
      match: 'Umbrella',
    });
  });

  test('follows a rename', async () => {
    const store = await scratchStore();
    await store.rename(await record(store, [], 'Before'), 'After');
    expect([await titlesFound(store, 'before'), await titlesFound(store, 'after')]).toEqual([
      [],
      ['After'],
    ]);
  });
});
