import type { CallArguments } from '../../shared/api/contract.ts';
import { InputError } from '../../shared/errors.ts';
import { MAX_TAGS, remarksOf, tagKey, type Remarks } from '../../shared/trace/remarks.ts';
import type { Database } from './database.ts';
import { NOT_SET_ASIDE } from './set-aside-ids.ts';
import { renameTrace, requireTrace, summaryOf, type TraceRow } from './traces.ts';

export function saveRemarks(db: Database, trace: TraceRow, given: Remarks): void {
  const remarks = remarksOf(given);
  const json = Object.keys(remarks).length > 0 ? JSON.stringify(remarks) : null;
  if (json === trace.remarks) return;
  db.run('DELETE FROM remarks WHERE trace = ?', trace.key);
  db.run('DELETE FROM tags WHERE trace = ?', trace.key);
  if (json !== null) db.run('INSERT INTO remarks VALUES (?, ?)', trace.key, json);
  for (const tag of remarks.tags ?? []) {
    db.run('INSERT INTO tags VALUES (?, ?, ?)', trace.key, tagKey(tag), tag);
  }
  // Remarks are indexed with the title, so setting it again indexes them.
  renameTrace(db, { ...trace, remarks: json }, trace.title);
}

export function remarkOperations(db: Database) {
  return {
    remark: ({ id, note, addTags = [], removeTags = [] }: CallArguments<'traces.remark'>) =>
      db.write(() => {
        const trace = requireTrace(db, id);
        const old = summaryOf(trace);
        const removed = new Set(removeTags.map(tagKey));
        const kept = old.tags?.filter((tag) => !removed.has(tagKey(tag))) ?? [];
        const remarks = remarksOf({ note: note ?? old.note, tags: [...kept, ...addTags] });
        if (addTags.length > 0 && (remarks.tags?.length ?? 0) > MAX_TAGS) {
          throw new InputError(`A trace can have at most ${MAX_TAGS} tags.`);
        }
        saveRemarks(db, trace, remarks);
      }),
    tags: () =>
      db.all<{ tag: string; traces: number }>(
        `SELECT min(tag) AS tag, count(*) AS traces FROM tags CROSS JOIN traces ON key = trace
         WHERE ${NOT_SET_ASIDE} GROUP BY folded ORDER BY folded`,
      ),
  };
}
