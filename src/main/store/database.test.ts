import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { exchange } from '../../shared/trace/testing/events.ts';
import { scratchFile, scratchFolder, scratchStore } from '../testing/scratch.ts';
import { backupPath } from './backup.ts';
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
  // Windows keeps a user's folder private in another way.
  const mode = process.platform === 'win32' ? 0o666 : 0o600;
  expect(statSync(databasePath(home)).mode & 0o777).toBe(mode);
});

test('a migration takes a backup first, and one that fails changes nothing', async () => {
  const home = scratchFolder();
  const store = await openStore(home);
  await record(store, exchange('Hi', 'Hello'), 'Old');
  await store.close();
  const rename = `UPDATE traces SET title = 'New'`;
  expect(() => openDatabase(home, [...MIGRATIONS, `${rename}; NONSENSE`])).toThrow('syntax error');

  const db = openDatabase(home, [...MIGRATIONS, rename]);
  const backup = new Sqlite(backupPath(databasePath(home), MIGRATIONS.length));
  expect(db.get('SELECT title FROM traces')).toEqual({ title: 'New' });
  expect(backup.prepare('SELECT title FROM traces').get()).toEqual({ title: 'Old' });
  db.close();
  backup.close();
});

test('a migration does not begin without its backup', () => {
  const home = scratchFolder();
  openDatabase(home).close();
  const backup = backupPath(databasePath(home), MIGRATIONS.length);
  mkdirSync(backup);
  expect(() => openDatabase(home, [...MIGRATIONS, 'CREATE TABLE added (a)'])).toThrow(backup);
  expect(() => openDatabase(home).close()).not.toThrow();
});

test('a connection stops reading and writing once a newer Loopscope has migrated the file', () => {
  const home = scratchFolder();
  const db = openDatabase(home);
  openDatabase(home, [...MIGRATIONS, 'CREATE TABLE added (a)']).close();
  expect(() => db.write(() => {})).toThrow('written by a newer Loopscope');
  expect(() => db.read(() => {})).toThrow('written by a newer Loopscope');
  db.close();
});

test('a full file says so, and a write that must happen is made once there is room', async () => {
  const db = openDatabase(scratchFolder());
  db.get('PRAGMA max_page_count = 1');
  const write = () => db.run('CREATE TABLE added AS SELECT zeroblob(100000)');
  expect(() => db.writeEventually(write)).toThrow('loopscope.db cannot grow: the disk is full');
  db.get('PRAGMA max_page_count = 100000');
  await expect.poll(() => db.get(`SELECT 1 FROM sqlite_schema WHERE name = 'added'`)).toBeDefined();
  db.close();
});

const sqliteFile = (sql: string) => (home: string) =>
  new Sqlite(databasePath(home)).exec(sql).close();

test.each([
  [
    'written by a newer Loopscope',
    (home: string) => openDatabase(home, [...MIGRATIONS, '']).close(),
  ],
  ['not a Loopscope database', sqliteFile('CREATE TABLE other (a); PRAGMA user_version = 999')],
  ['not a Loopscope database', sqliteFile('PRAGMA user_version = 1')],
  [
    'damaged or is not a database',
    (home: string) => writeFileSync(databasePath(home), 'Dear diary, '.repeat(100)),
  ],
])('refuses a file that is %s, and leaves it as it is', async (cause, make) => {
  const home = scratchFolder();
  make(home);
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
