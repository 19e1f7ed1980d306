import type { TraceEvent } from '../trace/event.ts';
import { callLabel, resultLabel } from '../trace/labels.ts';
import {
  both,
  ROW_KINDS,
  SIDES,
  type Both,
  type Cell,
  type Comparison,
  type Difference,
  type Row,
  type Side,
} from './comparison.ts';
import { editsBetween } from './input-changes.ts';
import { InputTrail } from './input-trail.ts';
import { lineUp } from './line-up.ts';
import { keyMoves } from './move-keys.ts';
import { loneChange, moveChanges, placeOf } from './output-changes.ts';
import { readRun, type Inputs, type Move, type Run } from './read-run.ts';

/** Of a reply, in a row. Changes hold whole texts. */
const CELL_TEXT_LENGTH = 2000;
const NOWHERE = { before: null, after: null };

type Line = Both<Move | null>;

const otherThan = (side: Side): Side => (side === 'before' ? 'after' : 'before');
const placesOf = (line: Line) => both((side) => line[side] && placeOf(line[side]));

function cellOf({ step, call, kind, text, byUser, uses }: Move): Cell {
  const isCut = kind !== 'message' && text.length > CELL_TEXT_LENGTH;
  return {
    step,
    call,
    kind,
    text: isCut ? `${text.slice(0, CELL_TEXT_LENGTH)}…` : text,
    byUser,
    calls: uses.map((use) => ({
      step: use.step,
      name: use.name,
      label: callLabel(use),
      status: use.status,
      outcome: use.result && resultLabel(use.result),
      byUser: use.argumentsByUser || use.resultByUser,
    })),
  };
}

/** For each line, one side's latest inputs. */
function inputsSoFar(lines: readonly Line[], side: Side): (Inputs | undefined)[] {
  let latest: Inputs | undefined;
  return lines.map((line) => (latest = line[side]?.inputs ?? latest));
}

/** A call with no counterpart is held against the other run's calls on either side of it. */
function inputChanges(
  runs: Both<Run>,
  lines: readonly Line[],
  isAwaited: (row: number) => boolean,
): Difference[] {
  const trail = new InputTrail();
  const earlier = both((side) => inputsSoFar(lines, side));
  const later = both((side) => inputsSoFar(lines.toReversed(), side).toReversed());
  const opening = both((side): Inputs => ({ settings: runs[side].firstSettings, tools: null }));
  const changes = lines.flatMap((line, row) => {
    if (!line.before?.inputs && !line.after?.inputs) return [];
    // A live run's last call says nothing about what its next one will be given.
    if (isAwaited(row) && SIDES.every((side) => earlier[side][row - 1])) return [];
    const behind = both((side) => earlier[side][row] ?? later[side][row] ?? opening[side]);
    const ahead = both((side) => later[side][row] ?? behind[side]);
    const isWhole = line.before !== null && line.after !== null;
    const found = trail.next(behind, isWhole ? undefined : ahead);
    return found.map((change) => ({ ...change, at: placesOf(line), row }));
  });
  const madeCalls = SIDES.some((side) => earlier[side].at(-1));
  return madeCalls
    ? changes
    : trail.next(opening).map((each) => ({ ...each, at: NOWHERE, row: null }));
}

function outputChanges(lines: readonly Line[], isAwaited: (row: number) => boolean): Difference[] {
  const changes: Difference[] = [];
  for (let row = 0; row < lines.length; row++) {
    const { before, after } = lines[row] ?? NOWHERE;
    const first = before ?? after;
    if (before && after) {
      for (const change of moveChanges({ before, after })) changes.push({ ...change, row });
    } else if (first && !isAwaited(row)) {
      const side = before ? 'before' : 'after';
      let end = row + 1;
      while (lines[end]?.[otherThan(side)] === null && !isAwaited(end)) end++;
      const moves = lines.slice(row, end).flatMap((line) => line[side] ?? []);
      changes.push({ ...loneChange(side, first, moves), row });
      row = end - 1;
    }
  }
  return changes;
}

function endingChanges(runs: Both<Run>): Difference[] {
  const endings = both((side) => {
    const { status = 'running', problem } = runs[side].ending ?? {};
    return problem ? `${status} (${problem.code})` : status;
  });
  if (endings.before === endings.after) return [];
  const unplaced = { tool: null, at: NOWHERE, row: null, byUser: [] };
  return [{ direction: 'out', kind: 'status', label: 'Status', ...endings, ...unplaced }];
}

const isPending = (move: Move) =>
  move.kind === 'pending' || move.uses.some(({ status }) => status === 'pending');

function rowsOf(
  lines: readonly Line[],
  changes: readonly Difference[],
  isAwaited: (row: number) => boolean,
): Row[] {
  const found = new Set(changes.map(({ row, kind }) => `${row} ${kind}`));
  function differenceOf({ before, after }: Line, row: number): Row['difference'] {
    if (!before || !after) return isAwaited(row) ? 'pending' : 'steps';
    const gravest = ROW_KINDS.find((kind) => found.has(`${row} ${kind}`));
    return gravest ?? (isPending(before) || isPending(after) ? 'pending' : 'none');
  }
  return lines.map((line, row) => ({
    ...both((side) => line[side] && cellOf(line[side])),
    difference: differenceOf(line, row),
  }));
}

/** A sampled model words each thought anew, so other words count only when nothing else does. */
function divergenceOf(changes: readonly Difference[]): number | null {
  const outputs = changes.filter(({ direction }) => direction === 'out');
  return (outputs.find(({ kind }) => kind !== 'wording') ?? outputs[0])?.row ?? null;
}

function editedAt(lines: readonly Line[], divergence: number | null): Comparison['edited'] {
  const isWhole = ({ before, after }: Line) => before?.inputs?.tools && after?.inputs?.tools;
  const { before, after } = lines.slice(divergence ?? 0).find(isWhole) ?? NOWHERE;
  const [old, now] = [before?.inputs, after?.inputs];
  if (!before || !old?.settings || !now?.settings) return null;
  const tools = [...(now.tools ?? []), ...(old.tools ?? [])];
  const edits = editsBetween(tools, old.settings.agent, now.settings.agent);
  return Object.keys(edits).length > 0 ? { step: before.step, edits } : null;
}

/** Compares what went into two runs, and what was decided, said and returned. */
export function compareRuns(before: Iterable<TraceEvent>, after: Iterable<TraceEvent>): Comparison {
  const runs = { before: readRun(before), after: readRun(after) };
  const areWhole = SIDES.every((side) => runs[side].ending);
  const lines = lineUp(keyMoves(both((side) => runs[side].moves)), areWhole).map((pair) =>
    both((side) => runs[side].moves[pair[side] ?? -1] ?? null),
  );
  // What lies beyond the last move of a live run may yet get a counterpart.
  const lastRows = both((side) => lines.findLastIndex((line) => line[side]));
  const isAwaited = (row: number) =>
    SIDES.some((side) => runs[side].ending === null && row > lastRows[side]);

  const outputs = outputChanges(lines, isAwaited);
  const all = [...inputChanges(runs, lines, isAwaited), ...outputs].toSorted(
    (a, b) => (a.row ?? -1) - (b.row ?? -1),
  );
  const changes = [...all.filter(({ kind }) => kind !== 'setup'), ...endingChanges(runs)];
  const divergence = divergenceOf(outputs);
  return {
    same: changes.length === 0,
    changes,
    setup: all.filter(({ kind }) => kind === 'setup'),
    rows: rowsOf(lines, outputs, isAwaited),
    divergence,
    edited: editedAt(lines, divergence),
  };
}
