import { expect, test } from 'vitest';
import { exchange, timed, words } from '../../shared/trace/testing/events.ts';
import { runAgent, weatherIn } from '../agent/testing/run-agent.ts';
import { scratchStore } from '../testing/scratch.ts';
import type { Store } from './store.ts';
import { record } from './testing/record.ts';

const importText = (store: Store, text: string | Buffer) =>
  store.import(Buffer.from(text), 'the file', 'import');
const all = (store: Store) => store.list({ limit: 50, offset: 0 });

async function exported(drafts = exchange(words(1, 500), 'Très bien')) {
  const store = await scratchStore();
  const id = await record(store, drafts, 'A "title"/here');
  return { store, id, ...(await store.export(id)) };
}

test('a real run opens whole in another data folder, and exports to the same file', async () => {
  const chart = { name: 'draw_temperature_chart', arguments: { city: 'Oslo' } };
  const { store, runs, id, report } = await runAgent([
    { calls: [weatherIn('Tokyo'), chart] },
    'Done.',
  ]);
  await runs.close();
  const { text } = await store.export(id);
  const other = await scratchStore();
  expect(await importText(other, text)).toMatchObject({ id, source: 'import', agentPath: null });
  expect(await other.events(id)).toEqual(await store.events(id));
  expect(await other.report(id)).toEqual(report);
  expect((await other.export(id)).text).toBe(text);
});

test('importing again makes no duplicate, however the file was saved', async () => {
  const { store, id, text, fileName } = await exported();
  expect(fileName).toBe(`a-title-here-${id.slice(0, 8)}.loopscope`);
  const forms = [
    text,
    `\uFEFF// mine\r\n${text.replaceAll('\n', '\r\n\r\n')}`,
    Buffer.from(`\uFEFF${text}`, 'utf16le'),
    JSON.stringify(JSON.parse(text), null, 2),
  ];
  for (const form of forms) expect((await importText(store, form)).id).toBe(id);
  expect(await all(store)).toHaveLength(1);
});

test('a longer export of the same trace is added beside it, once', async () => {
  const { store, id, text } = await exported();
  await store.append(id, timed(exchange('More', 'Yes', [{ role: 'user', parts: [] }])));
  const longer = (await store.export(id)).text;
  const other = await scratchStore();
  for (const each of [text, longer, longer]) await importText(other, each);
  expect((await all(other)).map(({ modelCalls }) => modelCalls)).toEqual([2, 1]);
});

test('a trace exported in mid-run opens as interrupted', async () => {
  const { text } = await exported(exchange('Hi', 'Hello').slice(0, 5));
  const other = await scratchStore();
  await importText(other, text);
  await importText(other, text);
  expect(await all(other)).toMatchObject([{ status: 'interrupted' }]);
});

test.each<[string, (text: string) => string]>([
  [
    'newer Loopscope (trace file version 2; this one reads up to 1)',
    (text) => text.replace('"version":1', '"version":2'),
  ],
  ['is not a Loopscope trace file', () => '{"messages": []}'],
  ['is not valid JSON', (text) => text.slice(0, text.length / 2)],
  ['is damaged: event 8: status', (text) => text.replace('"status":"ok"', '"status":"fine"')],
  [
    'is damaged: event 1: the content',
    (text) => JSON.stringify({ ...JSON.parse(text), contents: {} }),
  ],
])('refuses a file that says "%s", and adds nothing', async (cause, damage) => {
  const { text } = await exported();
  const other = await scratchStore();
  await expect(importText(other, damage(text))).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(cause),
  });
  expect(await all(other)).toEqual([]);
});
