import type { CallArguments } from '../../shared/api/contract.ts';
import { InputError } from '../../shared/errors.ts';
import { requestCount, type Plan } from '../../shared/experiment/plan.ts';
import type {
  Ending,
  Experiment,
  Sample,
  SampleReply,
  Slot,
} from '../../shared/experiment/record.ts';
import { outcomeOf } from '../../shared/experiment/results.ts';
import type { Database } from './database.ts';
import type { Owners } from './owners.ts';
import { NOT_SET_ASIDE } from './set-aside-ids.ts';
import { newTraceId } from './transfer.ts';

interface Row extends Omit<Experiment, 'subject' | 'outcome'> {
  key: number;
  subject: string;
  outcome: string | null;
  owner: string | null;
}

const SELECT_EXPERIMENTS = `
  SELECT key, id, kind, title, subject, status, problem, owner, started_at AS startedAt, planned,
    received, outcome
  FROM experiments`;

const slotKey = (slot: Slot) => `${slot.case}/${slot.arm}/${slot.repeat}`;

function experimentOf({ key: _key, owner: _owner, subject, outcome, ...rest }: Row): Experiment {
  return { ...rest, subject: JSON.parse(subject), outcome: outcome && JSON.parse(outcome) };
}

export function experimentOperations(db: Database, owners: Owners) {
  function requireRow(id: string): Row {
    const row = db.get<Row>(`${SELECT_EXPERIMENTS} WHERE id = ?`, id);
    if (!row) throw new InputError(`There is no result ${id}. It may have been deleted.`);
    return row;
  }

  function planOf(id: string): Plan | null {
    const row = db.get<{ plan: string }>(
      'SELECT plan FROM plans JOIN experiments ON key = experiment WHERE id = ?',
      id,
    );
    return row ? JSON.parse(row.plan) : null;
  }

  function samplesOf({ key }: Row, after = 0): Sample[] {
    return db
      .all<{ summary: string }>(
        'SELECT summary FROM samples WHERE experiment = ? AND seq > ? ORDER BY seq',
        key,
        after,
      )
      .map(({ summary }) => JSON.parse(summary));
  }

  function end(id: string, { status, problem }: Ending): Experiment {
    const row = requireRow(id);
    const plan = planOf(id);
    db.run(
      `UPDATE experiments SET status = ?, problem = ?, outcome = ?, owner = NULL
       WHERE key = ? AND owner IS NOT NULL`,
      status,
      problem,
      plan && JSON.stringify(outcomeOf(plan, samplesOf(row))),
      row.key,
    );
    return experimentOf(requireRow(id));
  }

  function interruptOrphans(): void {
    for (const { id, owner } of db.all<Row>(`${SELECT_EXPERIMENTS} WHERE owner IS NOT NULL`)) {
      if (owner === null || owners.isAlive(owner)) continue;
      db.write(() => end(id, { status: 'interrupted', problem: null }));
      owners.forget(owner);
    }
  }

  return {
    /** This process owns the experiment until it is ended. */
    createExperiment: (plan: Plan) =>
      db.write(() => {
        const id = newTraceId();
        const { lastInsertRowid } = db.run(
          `INSERT INTO experiments
             (id, kind, title, subject, status, owner, started_at, planned, received)
           VALUES (?, ?, ?, ?, 'running', ?, ?, ?, 0)`,
          id,
          plan.kind,
          plan.title,
          JSON.stringify(plan.subject),
          owners.self(),
          Date.now(),
          requestCount(plan),
        );
        db.run('INSERT INTO plans VALUES (?, ?)', lastInsertRowid, JSON.stringify(plan));
        return experimentOf(requireRow(id));
      }),
    addSample: (id: string, sample: Sample, reply: SampleReply | null) =>
      db.write(() => {
        const { key, received } = requireRow(id);
        db.run(
          'INSERT INTO samples VALUES (?, ?, ?, ?, ?)',
          key,
          received + 1,
          slotKey(sample),
          JSON.stringify(sample),
          reply && JSON.stringify(reply),
        );
        db.run('UPDATE experiments SET received = received + 1 WHERE key = ?', key);
      }),
    endExperiment: (id: string, ending: Ending) => db.writeEventually(() => end(id, ending)),

    listExperiments({ kind, traceId, suitePath, limit }: CallArguments<'experiments.list'>) {
      interruptOrphans();
      return db
        .all<Row>(
          `${SELECT_EXPERIMENTS} WHERE kind = :kind AND ${NOT_SET_ASIDE}
             AND (:traceId IS NULL OR subject ->> 'traceId' = :traceId)
             AND (:suitePath IS NULL OR subject ->> 'suitePath' = :suitePath)
           ORDER BY key DESC LIMIT :limit`,
          { kind, traceId: traceId ?? null, suitePath: suitePath ?? null, limit },
        )
        .map(experimentOf);
    },
    experimentPlan: planOf,
    experimentProgress(id: string, after = 0) {
      interruptOrphans();
      return db.read(() => {
        const row = requireRow(id);
        return { experiment: experimentOf(row), samples: samplesOf(row, after) };
      });
    },
    sampleReply(id: string, slot: Slot): SampleReply | null {
      const row = db.get<{ reply: string | null }>(
        'SELECT reply FROM samples WHERE experiment = ? AND slot = ?',
        requireRow(id).key,
        slotKey(slot),
      );
      if (!row) throw new InputError('That sample has not come back.');
      return row.reply && JSON.parse(row.reply);
    },
    deleteExperiment(id: string) {
      interruptOrphans();
      db.write(() => {
        const { key, owner } = requireRow(id);
        if (owner !== null) throw new InputError('This is still running. Stop it first.');
        db.run('DELETE FROM experiments WHERE key = ?', key);
      });
      db.eraseDeleted();
    },
  };
}
