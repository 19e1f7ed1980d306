import { stepIdOf, type Recorded } from '../../shared/trace/event.ts';
import type { SearchMatch } from '../../shared/trace/summary.ts';
import { contentByKey, holdContent } from './contents.ts';
import type { Database } from './database.ts';
import { ftsPhrase, readable, searchableTexts, snippetOf, spaced } from './search-text.ts';

const MAX_WAITING_LENGTH = 4_000_000;

/** FTS5 writes a segment whenever a key is out of order or another table's statement may undo. */
function textIndexer(db: Database) {
  const waiting = new Map<number, string>();
  let length = 0;
  function write(): void {
    for (const [key, text] of [...waiting].toSorted(([a], [b]) => a - b)) {
      db.run('INSERT INTO texts (rowid, text) VALUES (?, ?)', BigInt(key), spaced(readable(text)));
    }
    waiting.clear();
    length = 0;
  }
  return (key: number, text: string): void => {
    if (waiting.has(key) || db.get('SELECT 1 FROM texts_docsize WHERE id = ?', key)) return;
    waiting.set(key, text);
    length += text.length;
    if (length > MAX_WAITING_LENGTH) write();
    else db.defer(write);
  };
}

/** Each distinct text is indexed once, however many traces say it. */
export function indexEvent(db: Database, traceKey: number, event: Recorded): void {
  for (const text of searchableTexts(event)) {
    const key = holdContent(db, traceKey, JSON.stringify(text));
    db.notes(textIndexer)(key, text);
    db.run(
      'INSERT OR IGNORE INTO mentions (trace, content, seq, step) VALUES (?, ?, ?, ?)',
      traceKey,
      key,
      event.seq,
      stepIdOf(event),
    );
  }
}

export function unindexEvents(db: Database, traceKey: number): void {
  db.forgetNotes();
  db.run(
    `DELETE FROM texts WHERE rowid IN (
       SELECT content FROM mentions AS own WHERE trace = :traceKey AND NOT EXISTS (
         SELECT 1 FROM mentions WHERE content = own.content AND trace != :traceKey))`,
    { traceKey },
  );
  db.run('DELETE FROM mentions WHERE trace = ?', traceKey);
}

export function indexTitle(db: Database, traceKey: number, title: string | null): void {
  db.run('DELETE FROM titles WHERE rowid = ?', BigInt(traceKey));
  if (title === null) return;
  db.run('INSERT INTO titles (rowid, text) VALUES (?, ?)', BigInt(traceKey), spaced(title));
}

/** A condition on `traces.key`: every term is somewhere in the trace or its title. */
export function matchingTraces(terms: readonly string[][]): { sql: string; values: string[] } {
  const hasTerm = `key IN (
    SELECT trace FROM mentions WHERE content IN (SELECT rowid FROM texts WHERE texts MATCH ?)
    UNION SELECT rowid FROM titles WHERE titles MATCH ?)`;
  return {
    sql: terms.map(() => hasTerm).join(' AND '),
    values: terms.map(ftsPhrase).flatMap((phrase) => [phrase, phrase]),
  };
}

/** For each trace, its first text that has all the terms, or else any of them. */
export function firstMatches(
  db: Database,
  traceKeys: readonly number[],
  terms: readonly string[][],
): Map<number, SearchMatch> {
  const matches = new Map<number, SearchMatch>();
  for (const operator of [' AND ', ' OR ']) {
    const unmatched = traceKeys.filter((key) => !matches.has(key));
    if (unmatched.length === 0) break;
    const rows = db.all<{ trace: number; content: number; step: string | null }>(
      `SELECT trace, content, step, min(seq) FROM mentions
       WHERE trace IN (SELECT value FROM json_each(?))
         AND +content IN (SELECT rowid FROM texts WHERE texts MATCH ?)
       GROUP BY trace`,
      JSON.stringify(unmatched),
      terms.map(ftsPhrase).join(operator),
    );
    for (const { trace, content, step } of rows) {
      matches.set(trace, {
        step,
        ...snippetOf(readable(String(JSON.parse(contentByKey(db, content)))), terms),
      });
    }
  }
  return matches;
}
