import { expect, test } from 'vitest';
import { exchange } from '../../shared/trace/testing/events.ts';
import { listingLines } from '../cli/text/trace-text.ts';
import { openSource } from '../exporters/source.ts';
import { scratchStore } from '../testing/scratch.ts';
import type { Store } from './store.ts';
import { record } from './testing/record.ts';

const listed = (store: Store, query: { search?: string; tag?: string }) =>
  store.list({ ...query, limit: 50, offset: 0 });
const ids = async (store: Store, query: { search?: string; tag?: string }) =>
  (await listed(store, query)).map(({ id }) => id);

test('a note and tags are listed, searched, filtered and reported, until they are removed', async () => {
  const store = await scratchStore();
  const id = await record(store, exchange('Rain in Oslo?', 'Yes.'), 'Oslo');
  const other = await record(store, exchange('Rain in Rome?', 'No.'), 'Rome');
  const plain = (await store.export(id)).text;

  const note = 'Reported by Zoë.\nThe forecast was stale.';
  await store.remark({ id, note, addTags: [' Échec  prod ', 'échec PROD', '__proto__', ''] });
  await store.remark({ id: other, addTags: ['__proto__'] });
  await store.rename(id, 'Norway');
  const remarks = { note, tags: ['Échec prod', '__proto__'] };
  expect(await store.report(id)).toMatchObject(remarks);
  expect(await store.tags()).toEqual([
    { tag: '__proto__', traces: 2 },
    { tag: 'Échec prod', traces: 1 },
  ]);

  expect(await ids(store, { tag: 'ÉCHEC prod' })).toEqual([id]);
  expect(await ids(store, { tag: 'Échec' })).toEqual([]);
  expect(await ids(store, { tag: '__proto__', search: 'rome' })).toEqual([other]);
  expect(await ids(store, { search: 'zoe echec norway oslo' })).toEqual([id]);
  const [found] = await listed(store, { search: 'stale' });
  expect(found).toMatchObject({ ...remarks, match: { step: null, match: 'stale' } });
  expect(listingLines(found)).toContain('#__proto__');

  const tooMany = Array.from({ length: 49 }, (_, index) => `tag ${index}`);
  await expect(store.remark({ id, addTags: tooMany })).rejects.toThrow('at most 50 tags');

  await store.remark({ id, note: ' ', removeTags: ['échec prod', '__proto__'] });
  await store.rename(id, 'Oslo');
  expect(await ids(store, { search: 'stale' })).toEqual([]);
  expect((await store.export(id)).text).toBe(plain);
});

test('remarks travel in the trace file, are redacted, and merge when the file comes back', async () => {
  const [mine, theirs] = [await scratchStore(), await scratchStore()];
  const id = await record(mine, exchange('Hello', 'Hi.'), 'Greeting');
  const key = `sk-${'Ab3'.repeat(12)}`;
  await mine.remark({ id, note: `Fails with ${key}`, addTags: ['acme-1', 'acme-2', 'bug'] });
  const send = async (from: Store, to: Store) =>
    to.import(Buffer.from((await from.export(id)).text), 'sent', 'import');

  await send(mine, theirs);
  expect((await theirs.export(id)).text).toBe((await mine.export(id)).text);

  const { source, preview } = await openSource(mine, id, { patterns: ['acme-\\d'] });
  expect(await source.traceFile()).toMatch(/"note":"Fails with .*"bug"\]/);
  expect(await source.traceFile()).not.toMatch(/Ab3Ab3|acme/);
  expect(JSON.stringify(preview)).toContain('The note or a tag');

  await theirs.remark({ id, note: 'Cannot reproduce.', addTags: ['seen'] });
  await send(theirs, mine);
  expect(await send(theirs, mine)).toMatchObject({
    note: `Fails with ${key}\n\nCannot reproduce.`,
    tags: ['acme-1', 'acme-2', 'bug', 'seen'],
  });
});
