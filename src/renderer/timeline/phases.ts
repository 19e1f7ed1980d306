import type { Playhead } from '../../shared/trace/playhead.ts';
import { isOpen, type Step } from '../../shared/trace/step.ts';
import { isWait, stateAt, type Nested } from '../playback/step-tree.ts';
import { spanOf, type Span } from './lulls.ts';

/** `lead` comes before a model's first token, or before a tool call leaves for its server. */
export interface Phase extends Span {
  kind: 'lead' | 'work' | 'approval' | 'pause' | 'backoff';
}

export interface Bar extends Span {
  state: Step;
  /** In painting order: a wait lies over the phase that it interrupts. */
  phases: Phase[];
}

function workStartOf(state: Step, span: Span): number {
  if (state.activeAt !== null) return state.activeAt;
  const isStillLeading = isOpen(state) && state.kind !== 'discovery';
  // A reply that was not streamed has no first token to tell apart.
  return isStillLeading ? span.toMs : span.fromMs;
}

function waitPhases(steps: readonly Step[], nowMs: number): Phase[] {
  return steps.flatMap((wait): Phase[] => {
    const span = spanOf(wait, nowMs);
    return span ? [{ ...span, kind: wait.kind === 'pause' ? 'pause' : 'approval' }] : [];
  });
}

/** A step's bar as far as the playhead. Null before it begins, or if its time is unknown. */
export function barOf(row: Nested, playhead: Playhead, endMs: number): Bar | null {
  const nowMs = Math.min(playhead ?? endMs, endMs);
  const state = stateAt(row, playhead);
  const span = state && spanOf(state, nowMs);
  if (!state || !span) return null;
  if (isWait(state)) return { ...span, state, phases: waitPhases([state], nowMs) };

  const workMs = workStartOf(state, span);
  const phases: Phase[] = [
    { kind: 'lead', fromMs: span.fromMs, toMs: workMs },
    { kind: 'work', fromMs: workMs, toMs: span.toMs },
    ...waitPhases(row.waits, nowMs),
  ];
  for (const { at, waitMs } of state.retries) {
    if (at !== null) phases.push({ kind: 'backoff', fromMs: at, toMs: at + waitMs });
  }
  const happened = phases
    .map((phase) => ({ ...phase, toMs: Math.min(phase.toMs, span.toMs) }))
    .filter(({ fromMs, toMs }) => toMs > fromMs);
  return { ...span, state, phases: happened };
}
