import { isOpen, type Step } from '../../shared/trace/step.ts';

export interface Span {
  fromMs: number;
  toMs: number;
}

/** A time when only a person could move the trace on. One that still lasts ends at infinity. */
export interface Lull extends Span {
  reason: 'idle' | 'approval';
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

/** The gaps before a user's message, and the waits for approval in which nothing else works. */
export function lullsOf(steps: readonly Step[]): Lull[] {
  const approvals = new Map<string | null, Span | null>();
  for (const step of steps) {
    if (step.kind === 'approval') approvals.set(step.parent, spanOf(step, Infinity));
  }

  const work = steps.flatMap((step): Work[] => {
    const span = spanOf(step, Infinity);
    if (!span || step.kind === 'approval') return [];
    const wait = approvals.get(step.id);
    if (!wait) return [{ ...span, endsLull: step.kind === 'user' ? 'idle' : null }];
    return [
      { fromMs: span.fromMs, toMs: wait.fromMs, endsLull: null },
      { fromMs: wait.toMs, toMs: Math.max(wait.toMs, span.toMs), endsLull: 'approval' },
    ];
  });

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
