import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { databasePath } from '../../src/main/store/database.ts';
import { openStore } from '../../src/main/store/store.ts';
import type { Recorded } from '../../src/shared/trace/event.ts';
import { isLive, type TraceSummary } from '../../src/shared/trace/summary.ts';
import { readTraceFile } from '../../src/shared/trace/trace-file.ts';

const EVERY_TRACE = { limit: Number.MAX_SAFE_INTEGER, offset: 0 };

export interface StoredTrace extends TraceSummary {
  events: Recorded[];
}

/** By id. */
export type Listed = ReadonlyMap<string, TraceSummary>;
export type Stored = Map<string, StoredTrace>;

export function scratch(): Disposable & { path: string } {
  const path = mkdtempSync(join(tmpdir(), 'loopscope faults é '));
  const remove = () => rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  return { path, [Symbol.dispose]: remove };
}

/** SQLite's checks of the file, its references and each search index. */
export function checkIntegrity(path: string): void {
  const db = new Sqlite(path, { fileMustExist: true });
  try {
    assert.equal(db.pragma('integrity_check', { simple: true }), 'ok');
    assert.deepEqual(db.pragma('foreign_key_check'), []);
    const indexes = db.prepare(`SELECT name FROM pragma_table_list WHERE type = 'virtual'`);
    for (const name of indexes.pluck().all()) {
      db.exec(`INSERT INTO ${name} (${name}) VALUES ('integrity-check')`);
    }
  } finally {
    db.close();
  }
}

export async function listFolder(home: string): Promise<Listed> {
  const store = await openStore(home);
  const traces = await store.list(EVERY_TRACE).finally(() => store.close());
  return new Map(traces.map((trace) => [trace.id, trace]));
}

/** For a folder that no process is using: it is sound, and every trace opens and exports. */
export async function checkFolder(home: string): Promise<Stored> {
  const stored: Stored = new Map();
  const store = await openStore(home);
  try {
    checkIntegrity(databasePath(home));
    for (const trace of await store.list(EVERY_TRACE)) {
      const { id, lastSeq, source } = trace;
      assert(source === 'otlp' || !isLive(trace), `${id} is still said to be running.`);
      const events = await store.events(id);
      assert.equal(events.length, lastSeq, `${id} has a gap in its events.`);
      assert.equal((await store.report(id)).status, trace.status);
      const file = readTraceFile(JSON.parse((await store.export(id)).text), id);
      assert.equal([...file.events].length, lastSeq, `The export of ${id} lacks events.`);
      stored.set(id, { ...trace, events });
    }
  } finally {
    await store.close();
  }
  return stored;
}

/** Each trace begins with the events that were seen of it. */
export function requireKept(stored: Stored, seen: Map<string, { events: Recorded[] }>): void {
  for (const [id, { events }] of seen) {
    const kept = stored.get(id)?.events.slice(0, events.length);
    assert(JSON.stringify(kept) === JSON.stringify(events), `${id} lost events that were shown.`);
  }
}

export const lengthsOf = (stored: Listed): string[] =>
  [...stored.values()].map(({ id, status, lastSeq }) => `${id} ${status} ${lastSeq}`).toSorted();
