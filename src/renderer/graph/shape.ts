import { groupBy } from '../../shared/group-by.ts';
import { durationMsOf, type Step, type StepKind } from '../../shared/trace/step.ts';

export const START = 'start';
export const END = 'end';

export type ShapeLevel = 'calls' | 'spans';

/** All the steps of one name. The start and the end have none. */
export interface ShapeNode {
  id: string;
  name: string;
  kind: StepKind | null;
  steps: Step[];
  failures: number;
  totalMs: number | null;
}

export interface ShapeEdge {
  source: string;
  target: string;
  count: number;
}

export interface Shape {
  nodes: ShapeNode[];
  edges: ShapeEdge[];
}

/** Steps that ran side by side. Each wave leads to all of the next. */
type Waves = Step[][];

/** `firstEndMs` is when the first step of the wave ended, as far as that is known. */
type IsBeside = (step: Step, first: Step, firstEndMs: number) => boolean;

function wavesOf(steps: readonly Step[], isBeside: IsBeside): Waves {
  const waves: Waves = [];
  let firstEndMs = Infinity;
  for (const step of steps) {
    const wave = waves.at(-1);
    if (wave && isBeside(step, wave[0]!, firstEndMs)) {
      wave.push(step);
    } else {
      waves.push([step]);
      firstEndMs = Infinity;
    }
    firstEndMs = Math.min(firstEndMs, step.endedAt ?? -Infinity);
  }
  return waves;
}

const isSameReply: IsBeside = (step, first) =>
  step.kind === 'tool' && step.parent !== null && step.parent === first.parent;

const overlaps: IsBeside = ({ startedAt }, _, firstEndMs) =>
  startedAt !== null && startedAt < firstEndMs;

/** A framework's own nodes are the first spans that are not alone in their parent. */
function nodeSpans(steps: readonly Step[]): Step[][] {
  const spans = steps.filter(({ kind }) => kind === 'group');
  const inside = groupBy(spans, ({ group }) => group);
  return (inside.get(undefined) ?? [])
    .map((root) => {
      let level = inside.get(root.id) ?? [];
      while (level.length === 1 && inside.has(level[0]?.id)) level = inside.get(level[0]?.id) ?? [];
      return level;
    })
    .filter((level) => level.length > 1);
}

export const hasNodeSpans = (steps: readonly Step[]): boolean => nodeSpans(steps).length > 0;

/** In a trace of several agents, a model call goes by its agent's name. */
function namer(steps: readonly Step[]): (step: Step) => string {
  const agents = new Map<string | undefined, string | undefined>();
  for (const { id, role, name, group } of steps) {
    const agent = role === 'agent' ? name : agents.get(group);
    if (agent !== undefined) agents.set(id, agent);
  }
  return (step) => {
    if (step.kind === 'user') return 'User';
    return (step.kind === 'model' && agents.get(step.id)) || step.name;
  };
}

/** Merges steps by name, and counts how often each led to each other. */
export function shapeOf(steps: readonly Step[], level: ShapeLevel): Shape {
  const calls = steps.filter(({ kind }) => kind === 'user' || kind === 'model' || kind === 'tool');
  const runs =
    level === 'spans'
      ? nodeSpans(steps).map((spans) => wavesOf(spans, overlaps))
      : [wavesOf(calls, isSameReply)];
  const nameOf = namer(steps);
  const blank = { kind: null, failures: 0, totalMs: null };
  const nodes = new Map<string, ShapeNode>([
    [START, { id: START, name: 'Start', steps: [], ...blank }],
    [END, { id: END, name: 'End', steps: [], ...blank }],
  ]);
  const edges: ShapeEdge[] = [];
  const edgesFrom = new Map<string, Map<string, ShapeEdge>>();

  function merge(step: Step): string {
    const name = nameOf(step);
    const id = `${step.kind} ${name}`;
    const node = nodes.get(id) ?? { ...blank, id, name, kind: step.kind, steps: [] };
    nodes.set(id, node);
    node.steps.push(step);
    if (step.status === 'error') node.failures++;
    const durationMs = durationMsOf(step);
    if (durationMs !== null) node.totalMs = (node.totalMs ?? 0) + durationMs;
    return node.id;
  }
  function connect(source: string, target: string): void {
    const leaving = edgesFrom.get(source) ?? new Map<string, ShapeEdge>();
    const edge = leaving.get(target) ?? { source, target, count: 0 };
    if (edge.count++ > 0) return;
    edges.push(edge);
    edgesFrom.set(source, leaving.set(target, edge));
  }

  for (const waves of runs) {
    let sources = [START];
    for (const targets of [...waves.map((wave) => wave.map(merge)), [END]]) {
      // Three calls of one tool are three ways in and three ways out, not nine.
      const [from, to] = sources.length > 1 ? [sources, new Set(targets)] : [sources, targets];
      for (const source of from) for (const target of to) connect(source, target);
      sources = targets;
    }
  }
  return { nodes: [...nodes.values()], edges };
}
