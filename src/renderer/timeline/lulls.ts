import { childrenOf, stepById } from '../../shared/trace/step-index.ts';
import { isOpen, type Step } from '../../shared/trace/step.ts';
import { isWait } from '../playback/step-tree.ts';

export interface Span {
  fromMs: number;
  toMs: number;
}

/** A time when only a person could move the trace on. One that still lasts ends at infinity. */
export interface Lull extends Span {
  reason: 'idle' | 'wait';
}

interface Work extends Span {
  /** What a gap just before it would be. */
  endsLull: Lull['reason'] | null;
}

/** Null when the start is unknown. A step whose end is unknown is a point. */
export function spanOf(step: Step, nowMs: number): Span | null {
  if (step.startedAt === null) return null;
  const toMs = step.endedAt ?? (isOpen(step) ? nowMs : step.startedAt);
  return { fromMs: step.startedAt, toMs: Math.max(step.startedAt, toMs) };
}

/** What held up each call that has such a wait, in order of time. */
function waitsByCall(steps: readonly Step[]): Map<string, Span[]> {
  const waits = new Map<string, Span[]>();
  for (const step of steps) {
    if (!isWait(step)) continue;
    const call = stepById(steps, step.parent);
    const wait = spanOf(step, Infinity);
    if (call?.kind !== 'tool' || !wait) continue;
    // A pause also holds the parallel calls that have not left for their servers.
    const isHeld = ({ activeAt, endedAt }: Step) =>
      activeAt === null ? (endedAt ?? Infinity) > wait.fromMs : activeAt >= wait.toMs;
    const turn =
      step.kind === 'pause' && call.parent !== null
        ? childrenOf(steps, call.parent, 'tool')
        : [call];
    const held =
      step.kind === 'pause'
        ? turn.filter((each) => each.firstSeq <= step.firstSeq && isHeld(each))
        : turn;
    for (const { id } of held) waits.set(id, [...(waits.get(id) ?? []), wait]);
  }
  return waits;
}

function workOf(step: Step, waits: readonly Span[] = []): Work[] {
  const span = spanOf(step, Infinity);
  if (!span || step.kind === 'approval') return [];
  if (step.kind === 'pause') return [{ fromMs: span.toMs, toMs: span.toMs, endsLull: 'wait' }];
  // A message that was added at a pause comes just before that pause's end, within its wait.
  if (step.kind === 'user' && step.changes?.[0]?.isAdded) return [];
  const work: Work[] = [];
  let fromMs = span.fromMs;
  let endsLull: Work['endsLull'] = step.kind === 'user' ? 'idle' : null;
  for (const wait of waits) {
    work.push({ fromMs, toMs: Math.max(fromMs, wait.fromMs), endsLull });
    fromMs = Math.max(fromMs, wait.toMs);
    endsLull = 'wait';
  }
  work.push({ fromMs, toMs: Math.max(fromMs, span.toMs), endsLull });
  return work;
}

/**
 * The gaps before a user's message and before each of `restartsMs` (a resume or a fork), and the
 * pauses and waits for approval in which nothing else works.
 */
export function lullsOf(steps: readonly Step[], restartsMs: readonly number[] = []): Lull[] {
  const waits = waitsByCall(steps);
  const work = restartsMs.map((atMs): Work => ({ fromMs: atMs, toMs: atMs, endsLull: 'idle' }));
  for (const step of steps) for (const part of workOf(step, waits.get(step.id))) work.push(part);

  const lulls: Lull[] = [];
  let busyUntilMs: number | undefined;
  // Two open waits both end at infinity, and their difference is not a number.
  work.sort((a, b) => a.fromMs - b.fromMs || 0);
  for (const { fromMs, toMs, endsLull } of work) {
    if (endsLull && busyUntilMs !== undefined && fromMs > busyUntilMs) {
      lulls.push({ reason: endsLull, fromMs: busyUntilMs, toMs: fromMs });
    }
    busyUntilMs = Math.max(busyUntilMs ?? toMs, toMs);
  }
  return lulls;
}
