import type { Step, StepKind } from './step.ts';

type Steps = readonly Step[];

/** What never changes about a step. A trace only grows, so all its lists of steps share one. */
class StepIndex {
  readonly positions = new Map<string | null | undefined, number>();
  readonly children = new Map<string | null, number[]>();
  /** By position, how many steps of its kind there are up to it. */
  readonly ordinals: number[] = [];
  readonly #counts: Partial<Record<StepKind, number>> = {};

  cover(steps: Steps): this {
    for (let position = this.ordinals.length; position < steps.length; position++) {
      const { id, kind, parent } = steps[position]!;
      this.positions.set(id, position);
      this.ordinals.push((this.#counts[kind] = (this.#counts[kind] ?? 0) + 1));
      if (parent === null) continue;
      const siblings = this.children.get(parent);
      if (siblings) siblings.push(position);
      else this.children.set(parent, [position]);
    }
    return this;
  }
}

const indexes = new WeakMap<Steps, StepIndex>();

function indexOf(steps: Steps): StepIndex {
  let index = indexes.get(steps);
  if (!index) indexes.set(steps, (index = new StepIndex()));
  return index.cover(steps);
}

/** -1 when there is no such step. */
export function positionOf(steps: Steps, id: string | null | undefined): number {
  const position = indexOf(steps).positions.get(id) ?? -1;
  return position >= 0 && steps[position]?.id === id ? position : -1;
}

export function stepById(steps: Steps, id: string | null | undefined): Step | undefined {
  const position = positionOf(steps, id);
  return position < 0 ? undefined : steps[position];
}

/** The steps of this kind whose `parent` it is. */
export function childrenOf(steps: Steps, id: string | null, kind: StepKind): Step[] {
  const children = indexOf(steps).children.get(id) ?? [];
  return children.map((at) => steps[at]).filter((step): step is Step => step?.kind === kind);
}

/** Its number among the steps of its kind, counted from 1. 0 when there is no such step. */
export function ordinalOf(steps: Steps, id: string | null): number {
  return indexOf(steps).ordinals[positionOf(steps, id)] ?? 0;
}

const inOrder = (a: Step, b: Step) => a.firstSeq - b.firstSeq;

/** The steps in order, after these changes. Of two changes to one step, the later holds. */
export function withChangedSteps(known: Steps, changed: Steps): Step[] {
  const steps = [...known];
  const added: Step[] = [];
  for (const step of changed) {
    const position = known.length === 0 ? -1 : positionOf(known, step.id);
    if (position < 0) added.push(step);
    else steps[position] = step;
  }
  for (const step of added.sort(inOrder)) {
    if (steps.at(-1)?.id === step.id) steps.pop();
    steps.push(step);
  }
  const [last, next] = [known.at(-1), added[0]];
  if (last && next && inOrder(last, next) > 0) return steps.sort(inOrder);
  if (last) indexes.set(steps, indexOf(known));
  return steps;
}

export interface Earlier<Value> {
  steps: Steps;
  value: Value;
}

/**
 * Works a value out once for a list of steps, however many panes ask. `make` also gets the value
 * for the list that this one grew from, in which every step has the same position.
 */
export function perSteps<Value>(make: (steps: Steps, earlier?: Earlier<Value>) => Value) {
  const values = new WeakMap<Steps, Earlier<Value>>();
  const latest = new WeakMap<StepIndex, Earlier<Value>>();
  return (steps: Steps): Value => {
    const known = values.get(steps);
    if (known) return known.value;
    const index = indexOf(steps);
    const earlier = latest.get(index);
    const grew = earlier !== undefined && earlier.steps.length <= steps.length;
    const made = { steps, value: make(steps, grew ? earlier : undefined) };
    values.set(steps, made);
    latest.set(index, made);
    return made.value;
  };
}
