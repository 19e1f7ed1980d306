import { readFileSync, statSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { exchange } from '../../shared/trace/testing/events.ts';
import { scratchFile, scratchFolder, scratchStore } from '../testing/scratch.ts';
import { databasePath, openDatabase } from './database.ts';
import { MIGRATIONS } from './migrations.ts';
import { openStore } from './store.ts';
import { record } from './testing/record.ts';

test('a new database is private, versioned, in WAL mode and vacuums incrementally', () => {
  const home = scratchFolder();
  const db = openDatabase(home);
  expect(
    db.get('SELECT * FROM pragma_journal_mode, pragma_auto_vacuum, pragma_user_version'),
  ).toEqual({
    journal_mode: 'wal',
    auto_vacuum: 2,
    user_version: MIGRATIONS.length,
  });
  db.close();
  expect(statSync(databasePath(home)).mode & 0o777).toBe(0o600);
});

test('a migration takes a backup first, and one that fails changes nothing', async () => {
  const home = scratchFolder();
  const store = await openStore(home);
  await record(store, exchange('Hi', 'Hello'), 'Old');
  await store.close();
  const rename = `UPDATE traces SET title = 'New'`;
  expect(() => openDatabase(home, [...MIGRATIONS, `${rename}; NONSENSE`])).toThrow('syntax error');

  const db = openDatabase(home, [...MIGRATIONS, rename]);
  const backup = new Sqlite(`${databasePath(home)}.version-${MIGRATIONS.length}.backup`);
  expect(db.get('SELECT title FROM traces')).toEqual({ title: 'New' });
  expect(backup.prepare('SELECT title FROM traces').get()).toEqual({ title: 'Old' });
  db.close();
  backup.close();
});

test.each([
  [
    'written by a newer Loopscope',
    (path: string) => new Sqlite(path).exec('PRAGMA user_version = 999').close(),
  ],
  [
    'not a Loopscope database',
    (path: string) => new Sqlite(path).exec('CREATE TABLE other (a)').close(),
  ],
  [
    'damaged or is not a database',
    (path: string) => writeFileSync(path, 'Dear diary, '.repeat(100)),
  ],
])('refuses a file that is %s, and leaves it as it is', async (cause, make) => {
  const home = scratchFolder();
  make(databasePath(home));
  const before = readFileSync(databasePath(home));
  await expect(openStore(home)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(cause),
  });
  expect(readFileSync(databasePath(home))).toEqual(before);
});

test('says when the data folder is a file', async () => {
  await expect(openStore(scratchFile('home', ''))).rejects.toThrow('a file is in the way');
});

test('six stores can create and fill one database at once', async () => {
  const home = scratchFolder();
  const stores = await Promise.all(Array.from({ length: 6 }, () => scratchStore(home)));
  await Promise.all(
    stores.flatMap((store) => ['a', 'b', 'c'].map((text) => record(store, exchange(text, text)))),
  );
  const traces = await stores[0]!.list({ limit: 50, offset: 0 });
  expect(traces.map(({ status }) => status)).toEqual(Array(18).fill('ok'));
});
