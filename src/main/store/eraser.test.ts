import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { scratchFolder } from '../testing/scratch.ts';
import { databasePath, openDatabase } from './database.ts';

test.each([
  { isMigrated: false, keepsFreePages: false },
  { isMigrated: true, keepsFreePages: true },
])(
  'closing gives back free pages, except in a newer file: %j',
  ({ isMigrated, keepsFreePages }) => {
    const home = scratchFolder();
    const db = openDatabase(home);
    db.run('INSERT INTO settings VALUES (?, ?)', 'large', 'x'.repeat(100_000));
    db.run('DELETE FROM settings');
    const other = new Sqlite(databasePath(home));
    if (isMigrated) other.pragma('user_version = 1000');
    db.close();
    expect(Number(other.pragma('freelist_count', { simple: true })) > 0).toBe(keepsFreePages);
    other.close();
  },
);
