import type { CallArguments } from '../../shared/api/contract.ts';
import { InputError } from '../../shared/errors.ts';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { buildReport, REPORT_EVENT_TYPES } from '../../shared/trace/report.ts';
import { jsonBytes } from '../threads/answer-requests.ts';
import { capturedOperations } from './captured.ts';
import { catalogueOperations } from './catalogue.ts';
import { changesAfter, latestCursor } from './changes.ts';
import { openDatabase } from './database.ts';
import {
  ALL_ROWS,
  interruptRun,
  readEvents,
  readSteps,
  rebuildTrace,
  type EventQuery,
} from './event-log.ts';
import { experimentOperations } from './experiments.ts';
import { forkTrace, type NewFork } from './forks.ts';
import { appendJoining } from './join-calls.ts';
import { findStep, stepLinesAfter } from './step-rows.ts';
import { Owners } from './owners.ts';
import { proxyOperations } from './proxy.ts';
import { remarkOperations } from './remarks.ts';
import { setAsideOperations } from './set-aside.ts';
import { DRAFT_PREFIX } from './set-aside-ids.ts';
import { settingOperations } from './settings.ts';
import { unsettledSpanTraces } from './span-traces.ts';
import { suiteOperations } from './suite-files.ts';
import {
  countTraces,
  deleteTrace,
  findingCodes,
  findTrace,
  insertTrace,
  listForks,
  listTraces,
  ownedTraces,
  renameTrace,
  requireTrace,
  setOwner,
  summaryOf,
  traceByPrefix,
  type NewTrace,
  type TraceRow,
} from './traces.ts';
import { exportTrace, importTrace, newTraceId, parseTraceBytes } from './transfer.ts';

export type Access = 'read' | 'write';

/** All that can be asked of the store. Each operation is one transaction, and blocks. */
export function openOperations(home: string, access: Access = 'write') {
  const db = openDatabase(home);
  if (access === 'read') db.run('PRAGMA query_only = ON');
  const owners = new Owners(home);

  const reading = <Result>(id: string, work: (trace: TraceRow) => Result) =>
    db.read(() => work(requireTrace(db, id)));
  const writing = <Result>(id: string, work: (trace: TraceRow) => Result) =>
    db.write(() => work(requireTrace(db, id)));
  const orderedSteps = (trace: TraceRow) =>
    readSteps(db, trace).toSorted((a, b) => a.firstSeq - b.firstSeq);
  const addAgentFile = (path: string) =>
    void db.run('INSERT OR IGNORE INTO agent_files VALUES (?)', path);

  function interruptOrphans(): void {
    for (const { id, owner } of ownedTraces(db)) {
      if (owner === null || owners.isAlive(owner)) continue;
      db.write(() => {
        const trace = findTrace(db, id);
        if (trace?.owner !== owner) return;
        if (id.startsWith(DRAFT_PREFIX)) deleteTrace(db, trace);
        else interruptRun(db, id);
      });
      owners.forget(owner);
    }
  }

  function requireIdle(trace: TraceRow): void {
    if (trace.owner !== null) throw new InputError('This trace is still running. Stop it first.');
  }

  return {
    ...capturedOperations(db, owners),
    ...catalogueOperations(db),
    ...experimentOperations(db, owners),
    ...suiteOperations(db),
    ...proxyOperations(db),
    ...settingOperations(db),
    ...remarkOperations(db),
    ...setAsideOperations(db),

    list: (query: CallArguments<'traces.list'>) => db.read(() => listTraces(db, query)),
    count: (query: CallArguments<'traces.count'>) => countTraces(db, query),
    findingCodes: () => findingCodes(db),
    find(id: string) {
      const trace = findTrace(db, id);
      return trace ? summaryOf(trace) : null;
    },
    get: (id: string) => reading(id, summaryOf),
    getByPrefix: (prefix: string) => summaryOf(traceByPrefix(db, prefix)),
    changedSteps: ({ id, afterSeq, limit }: CallArguments<'traces.steps'>) =>
      reading(id, (trace) => readSteps(db, trace, afterSeq, limit)),
    /** These two can be tens of megabytes, which leave the thread as bytes and are never copied. */
    changedStepsJson: ({ id, afterSeq, limit }: CallArguments<'traces.steps'>) =>
      reading(id, (trace) =>
        new TextEncoder().encode(`[${stepLinesAfter(db, trace.key, afterSeq, limit).join()}]`),
      ),
    eventsJson: ({ id, ...query }: CallArguments<'traces.events'>) =>
      reading(id, (trace) => jsonBytes(readEvents(db, trace, query))),
    steps: (id: string) => reading(id, orderedSteps),
    step: (id: string, step: string) => reading(id, (trace) => findStep(db, trace.key, step)),
    events: (id: string, query: Partial<EventQuery> = {}) =>
      reading(id, (trace) => readEvents(db, trace, { afterSeq: 0, limit: ALL_ROWS, ...query })),
    report: (id: string) =>
      reading(id, (trace) => {
        const query = { types: [...REPORT_EVENT_TYPES], afterSeq: 0, limit: ALL_ROWS };
        return buildReport(summaryOf(trace), orderedSteps(trace), readEvents(db, trace, query));
      }),

    /** This process owns the new trace until a `run.ended` is appended. */
    create: (trace: Omit<NewTrace, 'id' | 'source'>) =>
      db.write(() => {
        if (trace.agentPath !== null) addAgentFile(trace.agentPath);
        return insertTrace(db, { ...trace, id: newTraceId(), source: 'run' }, owners.self()).id;
      }),
    /** This process owns the fork, as it would a new trace. */
    fork: (parentId: string, fork: NewFork) =>
      writing(parentId, (parent) => {
        if (fork.agentPath !== null) addAgentFile(fork.agentPath);
        return forkTrace(db, parent, fork, owners.self());
      }),
    forksOf: (id: string) => db.read(() => listForks(db, id)),
    /** Takes a finished trace for another run. */
    claim: (id: string) =>
      writing(id, (trace) => {
        requireIdle(trace);
        setOwner(db, trace, owners.self());
      }),
    append: (id: string, events: TraceEvent[]) => db.write(() => appendJoining(db, id, events)),
    interrupt: (id: string) => db.writeEventually(() => interruptRun(db, id)),
    interruptOrphans,
    unsettledSpanTraces: () => unsettledSpanTraces(db),

    rename: (id: string, title: string) => writing(id, (trace) => renameTrace(db, trace, title)),
    delete(id: string) {
      writing(id, (trace) => {
        requireIdle(trace);
        deleteTrace(db, trace);
      });
      db.eraseDeleted();
    },
    rebuild: (id: string) => writing(id, (trace) => rebuildTrace(db, trace)),
    export: (id: string) => reading(id, (trace) => exportTrace(db, trace)),
    import(bytes: Uint8Array, name: string, source: 'import' | 'sample') {
      const file = parseTraceBytes(bytes, name);
      return summaryOf(db.write(() => importTrace(db, file, source)));
    },

    latestCursor: () => latestCursor(db),
    changesAfter: (cursor: number) => changesAfter(db, cursor),

    agentFiles: () =>
      db.all<{ path: string }>('SELECT path FROM agent_files').map(({ path }) => path),
    addAgentFile,
    removeAgentFile: (path: string) => void db.run('DELETE FROM agent_files WHERE path = ?', path),

    close() {
      db.close();
      owners.close();
    },
  };
}

export type Operations = ReturnType<typeof openOperations>;
