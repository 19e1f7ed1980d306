import type { CallArguments, FindingQuery } from '../../shared/api/contract.ts';
import { InputError } from '../../shared/errors.ts';
import { severitySchema } from '../../shared/trace/decision.ts';
import { EMPTY_TOTALS } from '../../shared/trace/fold.ts';
import { remarkTexts, tagKey, type Remarks } from '../../shared/trace/remarks.ts';
import type {
  SearchMatch,
  TraceListing,
  TraceSummary,
  TraceTotals,
} from '../../shared/trace/summary.ts';
import { dropUnusedTools } from './catalogue/versions.ts';
import { noteChange } from './changes.ts';
import { dropContentsOf } from './contents.ts';
import type { Database } from './database.ts';
import { parseSearch, snippetOf } from './search-text.ts';
import { firstMatches, indexTitle, matchingTraces, unindexEvents } from './search.ts';
import { NOT_SET_ASIDE } from './set-aside-ids.ts';

export type NewTrace = Pick<TraceSummary, 'id' | 'title' | 'source' | 'agentPath' | 'rerunOf'>;

export interface TraceRow extends NewTrace {
  key: number;
  addedAt: number;
  /** The process that is running it. */
  owner: string | null;
  totals: string;
  remarks: string | null;
}

const SELECT_TRACES = `
  SELECT key, id, title, source, agent_path AS agentPath, rerun_of AS rerunOf,
    added_at AS addedAt, owner, totals, (SELECT json FROM remarks WHERE trace = key) AS remarks
  FROM traces`;

export function totalsOf(row: TraceRow): TraceTotals {
  return JSON.parse(row.totals);
}

const remarksIn = (row: TraceRow): Remarks => JSON.parse(row.remarks ?? '{}');

export function summaryOf(row: TraceRow): TraceSummary {
  const { id, title, source, agentPath, rerunOf, addedAt } = row;
  return { id, title, ...remarksIn(row), ...totalsOf(row), source, agentPath, rerunOf, addedAt };
}

export function findTrace(db: Database, id: string): TraceRow | undefined {
  return db.get(`${SELECT_TRACES} WHERE id = ?`, id);
}

export function requireTrace(db: Database, id: string): TraceRow {
  const row = findTrace(db, id);
  if (!row) throw new InputError(`There is no trace ${id}. It may have been deleted.`);
  return row;
}

export function traceByPrefix(db: Database, prefix: string): TraceRow {
  const rows = db.all<TraceRow>(
    `${SELECT_TRACES} WHERE id >= :prefix AND id < :prefix || char(1114111) ORDER BY id LIMIT 4`,
    { prefix },
  );
  const [first, second] = rows;
  if (!first || prefix === '') {
    throw new InputError(`No trace has an id that starts with "${prefix}". See "loopscope ls".`);
  }
  if (second && first.id !== prefix) {
    const ids = rows.map((row) => row.id).join(', ');
    throw new InputError(
      `Several traces start with "${prefix}", such as ${ids}. Give more of the id.`,
    );
  }
  return first;
}

export function ownedTraces(db: Database): TraceRow[] {
  return db.all(`${SELECT_TRACES} WHERE owner IS NOT NULL`);
}

const COUNTS = `json_each(totals, '$.findingCounts')`;
/** Far quicker than parsing the totals, and most traces have none. */
const HAS_FINDINGS = `instr(totals, '"findingCounts":[{')`;

function havingFinding({ finding, severity }: FindingQuery): { sql: string; values: string[] } {
  const tests: [sql: string, value: string][] = [];
  if (finding !== undefined) tests.push([`value ->> 'code' = ?`, finding]);
  if (severity !== undefined) {
    const { options } = severitySchema;
    const asBad = options.slice(0, options.indexOf(severity) + 1);
    tests.push([`instr(?, value ->> 'severity')`, asBad.join()]);
  }
  const where = tests.map(([sql]) => sql).join(' AND ');
  return {
    sql: where ? `${HAS_FINDINGS} AND EXISTS (SELECT 1 FROM ${COUNTS} WHERE ${where})` : 'TRUE',
    values: tests.map(([, value]) => value),
  };
}

export function findingCodes(db: Database): { code: string; traces: number }[] {
  return db.all(
    `SELECT value ->> 'code' AS code, count(DISTINCT traces.key) AS traces
     FROM (SELECT key, totals FROM traces WHERE ${HAS_FINDINGS} AND ${NOT_SET_ASIDE}) AS traces, ${COUNTS}
     GROUP BY code ORDER BY code`,
  );
}

function noteMatch(row: TraceRow, terms: readonly string[][]): SearchMatch | null {
  const { note } = remarksIn(row);
  const snippet = note !== undefined && terms.length > 0 && snippetOf(note, terms);
  return snippet && snippet.match !== '' ? { step: null, ...snippet } : null;
}

type TraceQuery = CallArguments<'traces.count'>;

function conditionOf({ search = '', tag, ...query }: TraceQuery) {
  const terms = parseSearch(search);
  const tests = [havingFinding(query), { sql: NOT_SET_ASIDE, values: [] }];
  if (terms.length > 0) tests.push(matchingTraces(terms));
  // Punctuation is not indexed, so a search for nothing else looks in the titles.
  else if (search.trim() !== '') tests.push({ sql: 'instr(title, ?)', values: [search.trim()] });
  if (tag !== undefined) {
    tests.push({ sql: 'key IN (SELECT trace FROM tags WHERE folded = ?)', values: [tagKey(tag)] });
  }
  const where = tests.map(({ sql }) => sql).join(' AND ');
  return { terms, where, values: tests.flatMap(({ values }) => values) };
}

export function countTraces(db: Database, query: TraceQuery): number {
  const { where, values } = conditionOf(query);
  const sql = `SELECT count(*) AS count FROM traces WHERE ${where}`;
  return db.get<{ count: number }>(sql, ...values)?.count ?? 0;
}

export function listTraces(
  db: Database,
  { limit, offset, ...query }: CallArguments<'traces.list'>,
): TraceListing[] {
  const { terms, where, values } = conditionOf(query);
  const rows = db.all<TraceRow>(
    `${SELECT_TRACES} WHERE ${where} ORDER BY key DESC LIMIT ? OFFSET ?`,
    ...values,
    limit,
    offset,
  );
  const matches = firstMatches(db, terms.length > 0 ? rows.map((row) => row.key) : [], terms);
  return rows.map((row) => ({
    ...summaryOf(row),
    match: matches.get(row.key) ?? noteMatch(row, terms),
  }));
}

export function listForks(db: Database, parent: string): TraceSummary[] {
  const sql = `${SELECT_TRACES} WHERE totals ->> '$.fork.parent' = ? AND ${NOT_SET_ASIDE}
    ORDER BY key`;
  return db.all<TraceRow>(sql, parent).map(summaryOf);
}

export function insertTrace(db: Database, trace: NewTrace, owner: string | null): TraceRow {
  db.run(
    `INSERT INTO traces (id, title, source, agent_path, rerun_of, added_at, owner, totals)
     VALUES (:id, :title, :source, :agentPath, :rerunOf, :addedAt, :owner, :totals)`,
    { ...trace, addedAt: Date.now(), owner, totals: JSON.stringify(EMPTY_TOTALS) },
  );
  const row = requireTrace(db, trace.id);
  indexTitle(db, row.key, row.title);
  noteChange(db, row.id);
  return row;
}

export function setOwner(db: Database, row: TraceRow, owner: string | null): void {
  db.run('UPDATE traces SET owner = ? WHERE key = ?', owner, row.key);
}

export function renameTrace(db: Database, row: TraceRow, title: string): void {
  db.run('UPDATE traces SET title = ? WHERE key = ?', title, row.key);
  indexTitle(db, row.key, [title, ...remarkTexts(remarksIn(row))].join('\n'));
  noteChange(db, row.id);
}

export function deleteTrace(db: Database, row: TraceRow): void {
  dropContentsOf(db, row.key);
  unindexEvents(db, row.key);
  indexTitle(db, row.key, null);
  db.run('DELETE FROM traces WHERE key = ?', row.key);
  dropUnusedTools(db);
  noteChange(db, row.id);
}
