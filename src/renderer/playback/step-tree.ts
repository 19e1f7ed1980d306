import { stepAt, type Playhead } from '../../shared/trace/playhead.ts';
import type { Step } from '../../shared/trace/step.ts';

/** A step in its place among the others. */
export interface Nested {
  step: Step;
  depth: number;
  children: Step[];
  /** For a model call, its number in the trace, counted from 1. */
  callNumber: number | null;
}

/** Each step followed by its descendants. One whose parent does not precede it is a root. */
export function nestSteps(steps: readonly Step[]): Nested[] {
  const byId = new Map<string | null, Nested>();
  const roots: Nested[] = [];
  let modelCalls = 0;
  for (const step of steps) {
    const parent = byId.get(step.parent);
    const callNumber = step.kind === 'model' ? ++modelCalls : null;
    const nested = { step, depth: parent ? parent.depth + 1 : 0, children: [], callNumber };
    if (parent) parent.children.push(step);
    else roots.push(nested);
    byId.set(step.id, nested);
  }
  const ordered: Nested[] = [];
  const pending = roots.toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    ordered.push(next);
    for (const { id } of next.children.toReversed()) pending.push(byId.get(id)!);
  }
  return ordered;
}

export function approvalOf({ children }: Nested): Step | undefined {
  return children.find((child) => child.kind === 'approval');
}

export function isAnswer({ step, children }: Nested): boolean {
  return step.decision === 'final' && children.length === 0;
}

/** The step at the playhead, or null before it begins. A call that is held shows as waiting. */
export function stateAt(nested: Nested, playhead: Playhead): Step | null {
  const state = stepAt(nested.step, playhead);
  const approval = approvalOf(nested);
  const isHeld = approval && stepAt(approval, playhead)?.status === 'waiting';
  return state?.status === 'running' && isHeld ? { ...state, status: 'waiting' } : state;
}
