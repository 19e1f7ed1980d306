import { InputError } from '../../shared/errors.ts';
import { noteChange } from './changes.ts';
import type { Database } from './database.ts';
import { SET_ASIDE, SET_ASIDE_PREFIX } from './set-aside-ids.ts';
import { newTraceId } from './transfer.ts';

export type Shelved = 'traces' | 'experiments';

export function setAsideOperations(db: Database) {
  const find = (table: Shelved, id: string) =>
    db.get<{ owner: string | null }>(`SELECT owner FROM ${table} WHERE id = ?`, id);

  function changeId(table: Shelved, from: string, to: string): void {
    db.run(`UPDATE ${table} SET id = ? WHERE id = ?`, to, from);
  }

  return {
    /** Returns the id under which it waits, to be put back or deleted. */
    setAside: (table: Shelved, id: string) =>
      db.write(() => {
        const row = find(table, id);
        if (!row) throw new InputError('This has been deleted already.');
        if (row.owner !== null) throw new InputError('This is still running. Stop it first.');
        const asideId = SET_ASIDE_PREFIX + newTraceId();
        changeId(table, id, asideId);
        if (table === 'traces') noteChange(db, id);
        return asideId;
      }),
    putBack: (table: Shelved, asideId: string, id: string) =>
      db.write(() => {
        if (!find(table, asideId)) throw new InputError('This has been deleted for good.');
        if (find(table, id)) throw new InputError('It has been added again since it was deleted.');
        changeId(table, asideId, id);
        if (table === 'traces') noteChange(db, id);
      }),
    setAsideIds: (table: Shelved) =>
      db
        .all<{ id: string }>(`SELECT id FROM ${table} WHERE ${SET_ASIDE} AND owner IS NULL`)
        .map(({ id }) => id),
  };
}
