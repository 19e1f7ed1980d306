import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { chat, said, span, TRACE_ID, tracesRequest } from '../../shared/spans/testing/spans.ts';
import { exchange, words } from '../../shared/trace/testing/events.ts';
import { callCore } from '../server/call-core.ts';
import { startScriptedModel } from '../models/testing/scripted-model.ts';
import { startCore } from '../server/start.ts';
import { scratchFolder, scratchStore } from '../testing/scratch.ts';
import { exampleServer } from '../tools/testing/servers.ts';
import { databasePath } from './database.ts';
import { record } from './testing/record.ts';

const storedBytes = (home: string) =>
  Buffer.concat(['', '-wal'].map((ending) => readFileSync(databasePath(home) + ending)));

/** The search index stores a word without the letters that it shares with the word before. */
const planted = (name: string) => `${name}xqzj${name}`;
const plantedIn = (home: string) => [
  ...new Set(
    storedBytes(home)
      .toString('latin1')
      .match(/xqzj[a-z]{3}/g),
  ),
];

/** Whatever the tables are. Compressed text cannot be looked for, but its rows can be counted. */
function rowCounts(home: string): Record<string, unknown> {
  const db = new Sqlite(databasePath(home), { readonly: true });
  const sql = `SELECT name FROM pragma_table_list
    WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name != 'changes'`;
  const tables = db.prepare<[], string>(sql).pluck().all();
  const counts = tables.map((name) => [name, db.prepare(`SELECT count(*) FROM ${name}`).get()]);
  db.close();
  return Object.fromEntries(counts);
}

test('a deleted run, import or OTLP trace leaves no row and no byte, and the others stay whole', async () => {
  const home = scratchFolder();
  const core = await startCore({ home, port: 0 });
  onTestFinished(() => core.close());
  const store = await scratchStore(home);
  const shared = `common ${words(1, 2000)}`;
  await using model = await startScriptedModel(({ body }) =>
    body.messages.length === 1
      ? { calls: [{ name: 'get_weather', arguments: { city: planted('arg') } }] }
      : `${planted('ans')} ${words(2, 20_000)}`,
  );
  const agentPath = join(scratchFolder(), 'agent.json');
  const edits = { get_weather: { description: planted('edt') } };
  const agent = { model: model.settings, mcpServers: { example: exampleServer }, edits };
  writeFileSync(agentPath, JSON.stringify(agent));
  await store.addAgentFile(agentPath);

  const kept = await record(store, exchange(shared, 'Fine.'), 'Kept');
  const before = { counts: rowCounts(home), events: await store.events(kept) };
  const ended = (id: string) => expect.poll(async () => (await store.find(id))?.status).toBe('ok');
  const found = async (search: string) =>
    (await callCore(core, 'traces.list', { search })).map(({ id }) => id);

  const prompt = `${planted('ask')} ${shared}`;
  const run = await callCore(core, 'runs.start', { agentPath, prompt, approve: 'all' });
  await ended(run.id);
  await callCore(core, 'traces.rename', { id: run.id, title: planted('ttl') });

  const messages = [
    { role: 'user', content: shared },
    { role: 'assistant', content: planted('imp') },
  ];
  const tools = [{ type: 'function', function: { name: 'find', description: planted('dsc') } }];
  const headers = { authorization: `Bearer ${core.token}` };
  const body = JSON.stringify({ messages, tools });
  await (await fetch(`${core.origin}/api/import`, { method: 'POST', headers, body })).text();
  const [imported = ''] = await found(planted('imp'));

  // The root comes late, so the trace's events are made twice.
  const call = chat([said('user', shared)], said('assistant', planted('spn')));
  for (const each of [span([2, 1], 'chat', [1, 2], call), span([1, 0], planted('job'), [0, 3])]) {
    await fetch(`${core.origin}/v1/traces`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(tracesRequest([each])),
    });
  }
  await ended(TRACE_ID);

  const step = (await store.steps(run.id)).findLast(({ kind }) => kind === 'model')!.id;
  const fork = await callCore(core, 'runs.fork', { id: run.id, step, approve: 'all' });
  await ended(fork.id);
  const forked = await store.events(fork.id);
  expect(plantedIn(home)).toEqual(expect.arrayContaining(['xqzjask', 'xqzjimp', 'xqzjspn']));

  for (const id of [run.id, imported, TRACE_ID]) await callCore(core, 'traces.delete', { id });
  expect(await store.events(fork.id)).toEqual(forked);
  expect(await found(planted('ask'))).toEqual([fork.id]);
  expect(await found('common')).toEqual([fork.id, kept]);
  expect([await found(planted('imp')), await found(planted('spn'))]).toEqual([[], []]);
  const sizeWithFork = storedBytes(home).length;

  await callCore(core, 'traces.delete', { id: fork.id });
  expect(plantedIn(home)).toEqual([]);
  expect(rowCounts(home)).toEqual(before.counts);
  expect(storedBytes(home).length).toBeLessThan(sizeWithFork - 50_000);
  expect(await store.events(kept)).toEqual(before.events);
  expect(await found('common')).toEqual([kept]);
});

test('a large file is erased soon after the delete has answered', async () => {
  const home = scratchFolder();
  const store = await scratchStore(home);
  const db = new Sqlite(databasePath(home));
  db.exec('CREATE TABLE ballast AS SELECT zeroblob(9000000)').close();
  const id = await record(store, exchange(planted('ask'), planted('ans')), planted('ttl'));
  expect(plantedIn(home)).toContain('xqzjask');
  await store.delete(id);
  await expect.poll(() => plantedIn(home), { interval: 300 }).toEqual([]);
});
