import { writeSync } from 'node:fs';
import { dataFolder } from '../../src/main/data-folder.ts';
import { openDatabase } from '../../src/main/store/database.ts';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';

/** Enough rows that a backup takes a while, and so does a change to them. */
export const BALLAST = `
  CREATE TABLE ballast AS
  WITH RECURSIVE rows (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM rows LIMIT 3000)
  SELECT n, zeroblob(3000) AS data, 0 AS migrated FROM rows`;

/** There is only version 1 so far, so this stands in for the next. It spills out of its cache. */
export const NEXT_MIGRATIONS = [
  ...MIGRATIONS,
  `PRAGMA cache_size = 100;
   UPDATE ballast SET migrated = migrated + 1, data = randomblob(3000);
   CREATE INDEX ballast_by_data ON ballast (substr(data, 1, 500));`,
];

if (process.argv[1] === import.meta.filename) {
  openDatabase(dataFolder(), process.argv[2] === 'next' ? NEXT_MIGRATIONS : MIGRATIONS);
  writeSync(1, 'opened');
}
