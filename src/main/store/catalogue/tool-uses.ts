import type { CallArguments } from '../../../shared/api/contract.ts';
import type {
  StepLink,
  ToolCallListing,
  ToolOffer,
  ToolVersion,
} from '../../../shared/catalogue/entries.ts';
import type { Database } from '../database.ts';
import { TRACE_NOT_SET_ASIDE } from '../set-aside-ids.ts';
import { findStep, stepsAfter } from '../step-rows.ts';
import { serverVersionOf, versionsOf } from './versions.ts';

const TRACES_FOR_A_VERSION = 100;
const OFFERS = { traces: 10, callsInATrace: 4 };

/** Each with the first step that used the version. Being listed is not being used. */
function tracesOf(db: Database, version: number): Pick<ToolVersion, 'traces' | 'traceCount'> {
  const rows = db.all<StepLink & { total: number }>(
    `SELECT traces.id AS traceId, title, step, count(*) OVER () AS total FROM (
       SELECT trace, step, at, min(key) FROM tool_set_members JOIN tool_sightings USING (tool_set)
       WHERE version = ? AND kind != 'listed' GROUP BY trace
     ) JOIN traces ON traces.key = trace AND ${TRACE_NOT_SET_ASIDE} ORDER BY at DESC LIMIT ?`,
    version,
    TRACES_FOR_A_VERSION,
  );
  return {
    traceCount: rows[0]?.total ?? 0,
    traces: rows.map(({ total: _total, ...link }) => link),
  };
}

export function listVersions(db: Database, tool: number): ToolVersion[] {
  const rows = versionsOf(db, tool);
  return rows.map((row) => ({
    id: row.id,
    server: serverVersionOf(rows.find(({ key }) => key === row.base) ?? row),
    edit: row.base === null ? null : JSON.parse(row.body),
    firstSeenAt: row.firstSeenAt,
    note: row.note,
    ...tracesOf(db, row.key),
  }));
}

export function listCalls(
  db: Database,
  tool: number,
  { failedOnly, limit, offset }: CallArguments<'catalogue.calls'>,
): ToolCallListing[] {
  type Row = Omit<ToolCallListing, 'summary' | 'byHand'> & { trace: number; byHand: number };
  const rows = db.all<Row>(
    `SELECT traces.id AS traceId, trace, title, step, tool_versions.id AS version, at,
       by_hand AS byHand, result_bytes AS resultBytes
     FROM tool_calls
     JOIN traces ON traces.key = tool_calls.trace AND ${TRACE_NOT_SET_ASIDE}
     JOIN tool_versions ON tool_versions.key = version
     WHERE tool_calls.tool = ? ${failedOnly ? "AND status = 'error'" : ''}
     ORDER BY at DESC, tool_calls.trace DESC, step DESC LIMIT ? OFFSET ?`,
    tool,
    limit,
    offset,
  );
  return rows.flatMap(({ trace, ...row }) => {
    const summary = findStep(db, trace, row.step);
    return summary ? [{ ...row, summary, byHand: row.byHand > 0 }] : [];
  });
}

function offersIn(db: Database, trace: number, tool: number): ToolOffer[] {
  const calls = stepsAfter(db, trace, 0)
    .filter(({ kind }) => kind === 'model')
    .toArray();
  const offers: ToolOffer[] = [];
  for (const [index, { id, outcome }] of calls.sort((a, b) => a.firstSeq - b.firstSeq).entries()) {
    const rows = db.all<StepLink & { edit: string }>(
      `SELECT traces.id AS traceId, title, step, iif(base IS NULL, '{}', body) AS edit
       FROM tool_sightings
       CROSS JOIN tool_versions
       CROSS JOIN tool_set_members USING (tool_set)
       CROSS JOIN traces
       WHERE trace = :trace AND step = :id AND kind = 'offered' AND tool = :tool
         AND version = tool_versions.key AND traces.key = :trace AND ${TRACE_NOT_SET_ASIDE}`,
      { trace, id, tool },
    );
    const number = index + 1;
    offers.push(...rows.map((row) => ({ ...row, outcome, number, edit: JSON.parse(row.edit) })));
    if (offers.length >= OFFERS.callsInATrace) break;
  }
  return offers.slice(0, OFFERS.callsInATrace);
}

export function listOffers(db: Database, tool: number): ToolOffer[] {
  // The plus keeps SQLite on the index by trace, where it can stop after the latest few.
  const latest = db.all<{ trace: number }>(
    `SELECT DISTINCT trace FROM tool_sightings
     WHERE kind = 'offered' AND +tool_set IN (
       SELECT tool_set FROM tool_versions JOIN tool_set_members ON version = key WHERE tool = ?)
     ORDER BY trace DESC LIMIT ?`,
    tool,
    OFFERS.traces,
  );
  return latest.flatMap(({ trace }) => offersIn(db, trace, tool));
}
