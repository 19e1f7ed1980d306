import { renameSync, rmSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { fileProblem } from '../files/text-file.ts';
import { inPlainWords, DatabaseError } from './database-errors.ts';

export const backupPath = (path: string, version: number): string =>
  `${path}.version-${version}.backup`;

/** The copy gets its name only once it is whole. The caller holds the write lock. */
export function backUp(path: string, version: number): void {
  const target = backupPath(path, version);
  const draft = `${target}.tmp`;
  const removeDraft = () => [draft, `${draft}-journal`].map((it) => rmSync(it, { force: true }));
  // VACUUM cannot run in the migration's transaction, so it gets a connection of its own.
  const reader = new Sqlite(path, { readonly: true });
  try {
    removeDraft();
    writeFileSync(draft, '', { mode: 0o600 });
    reader.pragma('synchronous = FULL');
    reader.prepare('VACUUM INTO ?').run(draft);
    renameSync(draft, target);
  } catch (thrown) {
    removeDraft();
    const error = inPlainWords(thrown, target);
    if (error instanceof DatabaseError) throw error.isDamage ? thrown : error;
    throw fileProblem('write', target, error);
  } finally {
    reader.close();
  }
}
