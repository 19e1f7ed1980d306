import type { Ledger } from '../../shared/findings/watch.ts';
import { stepIdOf, type EventOf, type EventType, type Recorded } from '../../shared/trace/event.ts';
import type { Database } from './database.ts';
import { eventRows, type EventRow } from './event-rows.ts';
import { noteStepsOfPage, PAGE_EVENTS, pageOf } from './pages.ts';
import { findStep, saveSteps } from './step-rows.ts';

/** Rows that are read at most once, and written once however often they change. */
class Rows<Value> {
  readonly #read: (key: string) => Value | undefined;
  readonly stored = new Map<string, Value | undefined>();
  readonly changed = new Map<string, Value>();

  constructor(read: (key: string) => Value | undefined) {
    this.#read = read;
  }

  get(key: string): Value | undefined {
    const value = this.changed.get(key);
    if (value !== undefined) return value;
    if (!this.stored.has(key)) this.stored.set(key, this.#read(key));
    return this.stored.get(key);
  }

  clear(): void {
    this.stored.clear();
    this.changed.clear();
  }
}

export interface TableLedger extends Ledger {
  /** Call before the event is folded. A rebuild must not see those after it. */
  add(event: Recorded): void;
  /** Writes the steps that have changed. The table is behind until then. */
  flushSteps(): void;
  flushMemory(): void;
}

/** What `foldTrace` keeps in maps, kept in tables, which so far know the events up to `storedSeq`. */
export function tableLedger(
  db: Database,
  trace: number,
  storedSeq: number,
  unpack: (row: EventRow) => Recorded,
): TableLedger {
  let [flushedSeq, lastSeq, hasEnded] = [storedSeq, storedSeq, false];
  let hasMemory = storedSeq > 0;
  const steps = new Rows((id) => (flushedSeq > 0 ? findStep(db, trace, id) : undefined));
  const memory = new Rows<unknown>((key) => {
    const sql = 'SELECT json FROM finding_memory WHERE trace = ? AND key = ?';
    const row = hasMemory ? db.get<{ json: string }>(sql, trace, key) : undefined;
    return row && JSON.parse(row.json);
  });
  /** Since the last flush, by step. */
  const recent = new Map<string | null, Recorded[]>();

  function firstStored(step: string, type: EventType): Recorded | undefined {
    if (flushedSeq === 0) return undefined;
    for (const row of eventRows(db, trace, { step })) {
      if (row.seq > flushedSeq) break;
      if (row.type === type) return unpack(row);
    }
    return undefined;
  }

  return {
    add(event) {
      lastSeq = event.seq;
      hasEnded ||= event.type === 'run.ended';
      const step = stepIdOf(event);
      if (!recent.get(step)?.push(event)) recent.set(step, [event]);
    },
    step: (id) => steps.get(id),
    saveStep: (step) => void steps.changed.set(step.id, step),
    earlier: <Type extends EventType>(step: string, type: Type) =>
      (firstStored(step, type) ?? recent.get(step)?.find((event) => event.type === type)) as
        | EventOf<Type>
        | undefined,
    recall: (key) => memory.get(key),
    remember: (key, value) => void memory.changed.set(key, value),
    flushSteps() {
      if (lastSeq === flushedSeq) return;
      const changed = [...steps.changed.values()].map((step) => ({
        step,
        storedSeq: steps.stored.get(step.id)?.lastSeq,
      }));
      const isWhole = hasEnded || lastSeq % PAGE_EVENTS === 0;
      saveSteps(db, trace, changed, pageOf(flushedSeq + 1), isWhole ? null : pageOf(lastSeq));
      for (const { step } of changed) {
        // A finding can change a step in a page that has no event of it.
        if (recent.get(step.id)?.at(-1)?.seq === step.lastSeq) continue;
        noteStepsOfPage(db, { table: 'steps', trace, page: pageOf(step.lastSeq) }, [step.id]);
      }
      [flushedSeq, hasEnded] = [lastSeq, false];
      steps.clear();
      recent.clear();
    },
    flushMemory() {
      for (const [key, value] of memory.changed) {
        db.run(
          `INSERT INTO finding_memory (trace, key, json) VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET json = excluded.json`,
          trace,
          key,
          JSON.stringify(value),
        );
      }
      hasMemory = true;
      memory.clear();
    },
  };
}
