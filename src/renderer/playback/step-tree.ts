import { stepAt, type Playhead } from '../../shared/trace/playhead.ts';
import { perSteps, positionOf } from '../../shared/trace/step-index.ts';
import type { Step, StepStatus } from '../../shared/trace/step.ts';
import { countLeading } from './numbers.ts';

/** A step in its place among the others. */
export interface Nested {
  step: Step;
  /** Its place in the whole tree, which folding does not change. */
  order: number;
  depth: number;
  /** How many of the rows that follow it in the whole tree lie inside it. */
  descendants: number;
  children: readonly Step[];
  /** Those of its children that are approvals or pauses. */
  waits: readonly Step[];
  /** For a tool call, the pauses at the calls of its turn. Each holds those that are not sent. */
  turnPauses?: Step[] | undefined;
  /** For a model call, its number in the trace, counted from 1. */
  callNumber: number | null;
  /** For a folded group, all that it hides. */
  foldedSteps?: Step[];
}

const NO_STEPS: readonly Step[] = [];

/** For each step's position, that of the step that it lies in, or -1. */
function parentsOf(steps: readonly Step[]) {
  const parents = new Int32Array(steps.length);
  const askers = new Int32Array(steps.length);
  const moved: number[] = [];
  steps.forEach(({ kind, parent, group }, position) => {
    const named = positionOf(steps, parent ?? group);
    const above = named < position ? named : -1;
    parents[position] = askers[position] = above;
    if (kind !== 'tool' || parent === null || above < 0 || group === steps[above]!.group) return;
    moved.push(position);
    // A call is asked for before the span that runs it begins.
    const span = positionOf(steps, group);
    if (span > above && steps[span]!.group !== steps[position]!.id) parents[position] = span;
  });
  return { parents, askers, moved: new Set(moved) };
}

const treeOf = perSteps((steps) => {
  const { parents, askers, moved } = parentsOf(steps);
  // Siblings are linked by position, since a trace can have 100,000 of them. Slot 0 has the roots.
  const [firstChild, lastChild, nextSibling] = [0, 1, 2].map(() =>
    new Int32Array(steps.length + 1).fill(-1),
  ) as [Int32Array, Int32Array, Int32Array];
  const pausesByTurn = new Map<number, Step[]>();
  const byPosition: Nested[] = [];
  let modelCalls = 0;
  steps.forEach((step, position) => {
    const asker = askers[position]!;
    let turnPauses: Step[] | undefined;
    if (step.kind === 'tool' && asker >= 0 && steps[asker]!.kind === 'model') {
      pausesByTurn.set(asker, (turnPauses = pausesByTurn.get(asker) ?? []));
    }
    if (step.kind === 'pause') byPosition[asker]?.turnPauses?.push(step);
    const callNumber = step.kind === 'model' ? ++modelCalls : null;
    byPosition.push({
      step,
      order: 0,
      depth: 0,
      descendants: 0,
      children: NO_STEPS,
      waits: NO_STEPS,
      turnPauses,
      callNumber,
    });
  });

  function adopt(position: number): void {
    const slot = parents[position]! + 1;
    if (lastChild[slot]! < 0) firstChild[slot] = position;
    else nextSibling[lastChild[slot]!] = position;
    lastChild[slot] = position;
    if (slot === 0) return;
    const [parent, step] = [byPosition[slot - 1]!, steps[position]!];
    parent.children = extended(parent.children, step);
    if (isWait(step)) parent.waits = extended(parent.waits, step);
  }
  for (let position = 0; position < steps.length; position++) {
    if (!moved.has(position)) adopt(position);
  }
  moved.forEach(adopt);

  const rows: Nested[] = [];
  const path: number[] = [];
  for (let next = firstChild[0]!; next >= 0 || path.length > 0;) {
    if (next >= 0) {
      const row = byPosition[next]!;
      row.order = rows.push(row) - 1;
      row.depth = path.push(next) - 1;
      next = firstChild[next + 1]!;
    } else {
      const done = path.pop()!;
      byPosition[done]!.descendants = rows.length - byPosition[done]!.order - 1;
      next = nextSibling[done]!;
    }
  }
  return { rows, byPosition };
});

/** Most steps have no children, and share one empty list until they do. */
function extended(list: readonly Step[], step: Step): readonly Step[] {
  if (list === NO_STEPS) return [step];
  (list as Step[]).push(step);
  return list;
}

/** Each step followed by its descendants. One whose parent does not precede it is a root. */
export const nestSteps = (steps: readonly Step[]): readonly Nested[] => treeOf(steps).rows;

export function rowOf(steps: readonly Step[], id: string | null): Nested | undefined {
  return treeOf(steps).byPosition[positionOf(steps, id)];
}

export function isInside(row: Nested | undefined, { order, descendants }: Nested): boolean {
  return row !== undefined && row.order > order && row.order <= order + descendants;
}

/** Where a row stands among these, which may be folded. -1 when it is not among them. */
export function indexOfRow(rows: readonly Nested[], row: Nested | undefined): number {
  if (!row) return -1;
  const index = countLeading(rows, ({ order }) => order < row.order);
  return rows[index]?.step.id === row.step.id ? index : -1;
}

/** Hides what is inside each of these rows. */
export function foldRows(rows: readonly Nested[], folded: ReadonlySet<string>): readonly Nested[] {
  if (folded.size === 0) return rows;
  const shown: Nested[] = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index]!;
    if (row.descendants === 0 || !folded.has(row.step.id)) {
      shown.push(row);
    } else {
      const inside = rows.slice(index + 1, index + 1 + row.descendants);
      shown.push({ ...row, foldedSteps: inside.map(({ step }) => step) });
      index += row.descendants;
    }
  }
  return shown;
}

/** A folded group that holds the selection shows as open, so the selection is never hidden. */
export function foldsBeside(
  steps: readonly Step[],
  folded: ReadonlySet<string>,
  selected: string | null,
): string[] {
  return [...folded].filter((id) => {
    const group = rowOf(steps, id);
    return group && !isInside(rowOf(steps, selected), group);
  });
}

/**
 * A span that is only a framework's plumbing. The timeline lists it; the graph and the conversation
 * leave it out, unless it is folded, is where a failure began, or is all that the trace has.
 */
function isPlumbing({ step, children, foldedSteps }: Nested, hasCalls: boolean): boolean {
  const failedAlone = step.status === 'error' && children.every(({ status }) => status !== 'error');
  return hasCalls && step.role === 'span' && !foldedSteps && !failedAlone;
}

export function withoutPlumbing(rows: readonly Nested[]): Nested[] {
  const hasCalls = rows.some(({ step }) => step.kind === 'model' || step.kind === 'tool');
  return rows.filter((row) => !isPlumbing(row, hasCalls));
}

/** An approval or a pause: a step that only waits for the user. */
export function isWait({ kind }: Step): boolean {
  return kind === 'approval' || kind === 'pause';
}

/** A pause that is over, and at which no setting changed. Other changes show on their own steps. */
export function isQuietPause({ kind, status, changes }: Step): boolean {
  return kind === 'pause' && status !== 'waiting' && !changes;
}

/** A resume or a fork connects to its servers again, which tells nothing if they list the same. */
export function isSameConnection(step: Step, first: Step | undefined): boolean {
  if (step.kind !== 'discovery' || step === first || step.findings.length > 0) return false;
  return step.status === 'ok' && step.label === first?.label && step.outcome === first.outcome;
}

/** Where the run stands now, wherever the playhead is. */
export function openPause(steps: readonly Step[]): Step | undefined {
  return steps.findLast(({ kind, status }) => kind === 'pause' && status === 'waiting');
}

export function isAnswer({ step, children, waits }: Nested): boolean {
  return stepAt(step, null)?.decision === 'final' && children.length === waits.length;
}

/** `isPaused` and `asks` tell a call that a pause or a question holds from one that needs approval. */
export type StepState = Step & { isPaused?: true };

/** The step at the playhead, or null before it begins. A call that is held shows as waiting. */
export function stateAt(
  nested: Pick<Nested, 'step' | 'waits' | 'turnPauses'>,
  playhead: Playhead,
): StepState | null {
  const state = stepAt(nested.step, playhead);
  if (state?.status !== 'running') return state;
  const holds = (step: Step) =>
    (step.kind === 'approval' || (step.kind === 'pause' && state.activeAt === null)) &&
    stepAt(step, playhead)?.status === 'waiting';
  const wait = nested.waits.find(holds) ?? nested.turnPauses?.find(holds);
  if (!wait) return state;
  return {
    ...state,
    status: 'waiting',
    ...(wait.kind === 'pause' && { isPaused: true }),
    ...(wait.asks && { asks: wait.asks }),
  };
}

/** The status to put in words. */
export function statusOf({
  kind,
  status,
  isPaused,
  asks,
}: StepState): StepStatus | 'paused' | 'asked' {
  if (status === 'waiting' && asks && asks !== 'sampling') return 'asked';
  return status === 'waiting' && (kind === 'pause' || isPaused) ? 'paused' : status;
}
