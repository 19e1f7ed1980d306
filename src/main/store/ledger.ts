import type { Ledger } from '../../shared/findings/watch.ts';
import { eventsOfType, type Recorded } from '../../shared/trace/event.ts';
import type { Step } from '../../shared/trace/step.ts';
import type { Database } from './database.ts';

interface LedgerScope {
  traceKey: number;
  /** Of the event being folded. A rebuild must not see those after it. */
  seq: number;
  readEvent(seq: number): Recorded[];
}

export function findStep(db: Database, traceKey: number, id: string | null): Step | undefined {
  const row = db.get<{ summary: string }>(
    'SELECT summary FROM steps WHERE trace = ? AND id = ?',
    traceKey,
    id,
  );
  return row && JSON.parse(row.summary);
}

/** What `foldTrace` keeps in maps, kept in tables. */
export function tableLedger(db: Database, { traceKey, seq, readEvent }: LedgerScope): Ledger {
  return {
    step: (id) => findStep(db, traceKey, id),
    saveStep(step) {
      db.run(
        `INSERT INTO steps (trace, id, last_seq, summary) VALUES (?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET last_seq = excluded.last_seq, summary = excluded.summary`,
        traceKey,
        step.id,
        step.lastSeq,
        JSON.stringify(step),
      );
    },
    earlier(step, type) {
      const first = db.get<{ seq: number }>(
        `SELECT seq FROM events INDEXED BY events_by_step
         WHERE trace = ? AND step = ? AND seq <= ? AND type = ? ORDER BY seq`,
        traceKey,
        step,
        seq,
        type,
      );
      return first && eventsOfType(readEvent(first.seq), type)[0];
    },
    recall(key) {
      const row = db.get<{ json: string }>(
        'SELECT json FROM finding_memory WHERE trace = ? AND key = ?',
        traceKey,
        key,
      );
      return row && JSON.parse(row.json);
    },
    remember(key, value) {
      db.run(
        'INSERT OR REPLACE INTO finding_memory (trace, key, json) VALUES (?, ?, ?)',
        traceKey,
        key,
        JSON.stringify(value),
      );
    },
  };
}
