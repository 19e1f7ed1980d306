import { hash } from 'node:crypto';
import { canonicalJson } from '../../shared/catalogue/canonical-json.ts';
import type { EventOf } from '../../shared/trace/event.ts';
import type { Database } from './database.ts';
import { TRACE_NOT_SET_ASIDE } from './set-aside-ids.ts';
import { findStep } from './step-rows.ts';

/** A call can wait this long, as for a person's approval, between the model and the server. */
const MAX_WAIT_MS = 30 * 60_000;
/** Each process reads the clock to a whole millisecond. */
const CLOCK_SLACK_MS = 2;

export interface WitnessedCall {
  trace: number;
  traceId: string;
  step: string;
  source: 'proxy' | 'tap';
  name: string;
  argumentsHash: string;
  at: number;
  server: string | null;
}

/** Clients drop or add a null for a parameter that was left out. */
export function argumentsHashOf(request: EventOf<'tool.requested'>): string {
  const given = Object.entries(request.arguments ?? {}).filter(([, value]) => value !== null);
  return hash('sha256', canonicalJson(Object.fromEntries(given)), 'base64url');
}

/** Clients put a server's name first, as in `mcp__files__read`, and replace what an API refuses. */
function isSameTool(modelName: string, clientName: string): boolean {
  const plain = (name: string) => `_${name.replace(/[^\p{L}\p{N}]/gu, '_')}`;
  return plain(modelName).endsWith(plain(clientName));
}

/** The server must have heard of the call after the model was asked, and before it had the result. */
function isSameCall(db: Database, asked: WitnessedCall, tapped: WitnessedCall): boolean {
  const step = findStep(db, asked.trace, asked.step);
  if (!step || !isSameTool(asked.name, tapped.name)) return false;
  const isAnswered = step.status === 'ok' || step.status === 'error';
  const latest = isAnswered ? (step.endedAt ?? -Infinity) : Infinity;
  return tapped.at >= asked.at - CLOCK_SLACK_MS && tapped.at <= latest + CLOCK_SLACK_MS;
}

/** The other side's sighting of the same call: of several, the nearest in time. */
export function findPartner(db: Database, call: WitnessedCall): WitnessedCall | undefined {
  const waiting = db.all<WitnessedCall>(
    `SELECT trace, traces.id AS traceId, step, witnessed_calls.source, name, server, at,
       arguments_hash AS argumentsHash
     FROM witnessed_calls JOIN traces ON key = trace
     WHERE witnessed_calls.source = :other AND arguments_hash = :argumentsHash
       AND at BETWEEN :at - ${MAX_WAIT_MS} AND :at + ${MAX_WAIT_MS} AND joined_step IS NULL
       AND ${TRACE_NOT_SET_ASIDE}
     ORDER BY abs(at - :at), witnessed_calls.rowid`,
    {
      other: call.source === 'tap' ? 'proxy' : 'tap',
      argumentsHash: call.argumentsHash,
      at: call.at,
    },
  );
  return waiting.find((other) =>
    call.source === 'tap' ? isSameCall(db, other, call) : isSameCall(db, call, other),
  );
}

export function addWitnessed(db: Database, call: WitnessedCall): void {
  db.run(
    `INSERT OR IGNORE INTO witnessed_calls (trace, step, source, name, arguments_hash, at, server)
     VALUES (:trace, :step, :source, :name, :argumentsHash, :at, :server)`,
    call,
  );
}

export function markJoined(db: Database, tapped: WitnessedCall, asked: WitnessedCall): void {
  db.run('DELETE FROM witnessed_calls WHERE trace = ? AND step = ?', asked.trace, asked.step);
  db.run(
    'UPDATE witnessed_calls SET joined_trace = ?, joined_step = ? WHERE trace = ? AND step = ?',
    asked.traceId,
    asked.step,
    tapped.trace,
    tapped.step,
  );
}

/** The proxy's step that stands for a tap's. */
export interface Joined {
  traceId: string;
  step: string;
  server: string;
}

export function joinedTo(db: Database, trace: number, step: string | null): Joined | undefined {
  return db.get(
    `SELECT joined_trace AS traceId, joined_step AS step, server FROM witnessed_calls
     WHERE trace = ? AND step = ? AND joined_step IS NOT NULL`,
    trace,
    step,
  );
}

export function hasJoinedCalls(db: Database, trace: number): boolean {
  const sql = 'SELECT 1 FROM witnessed_calls WHERE trace = ? AND joined_step IS NOT NULL LIMIT 1';
  return db.get(sql, trace) !== undefined;
}
