import type { Database } from './database.ts';

/** Only the paths are kept here. A suite is its file. */
export function suiteOperations(db: Database) {
  return {
    suiteFiles: () =>
      db.all<{ path: string }>('SELECT path FROM suite_files').map(({ path }) => path),
    addSuiteFile: (path: string) =>
      void db.run('INSERT OR IGNORE INTO suite_files VALUES (?)', path),
    removeSuiteFile: (path: string) => void db.run('DELETE FROM suite_files WHERE path = ?', path),
  };
}
