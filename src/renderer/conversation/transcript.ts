import type { EventOf, Recorded } from '../../shared/trace/event.ts';
import type { Step } from '../../shared/trace/step.ts';
import { isQuietPause, isWait } from '../playback/step-tree.ts';

export type RunEvent = Recorded<EventOf<'run.started' | 'run.ended'>>;

/** `seq` orders the rows, and is each one's key. */
export type Row =
  | { kind: 'step'; seq: number; step: Step; approvals: Step[] }
  | { kind: 'system'; seq: number; text: string }
  | { kind: 'restart'; seq: number; cause: 'resume' | 'fork' | 'change' }
  | { kind: 'stop'; seq: number; end: EventOf<'run.ended'> };

function runRows(runs: readonly RunEvent[]): Row[] {
  const rows: Row[] = [];
  let system: string | undefined;
  for (const event of runs) {
    const { seq } = event;
    if (event.type === 'run.ended') {
      if (event.status !== 'ok' || event.problem) rows.push({ kind: 'stop', seq, end: event });
    } else if (event.cause && event.cause !== 'message') {
      system = event.agent.system;
      rows.push({ kind: 'restart', seq, cause: event.cause });
    } else if (event.agent.system !== system) {
      system = event.agent.system;
      if (system) rows.push({ kind: 'system', seq, text: system });
    }
  }
  return rows;
}

/** An approval or a pause goes inside its call's row, and a system prompt shows only when it changes. */
export function transcriptOf(steps: readonly Step[], runs: readonly RunEvent[]): Row[] {
  const rows = new Map<string | null, Row & { kind: 'step' }>();
  for (const step of steps) {
    if (isQuietPause(step)) continue;
    const call = isWait(step) ? rows.get(step.parent) : undefined;
    if (call?.step.kind === 'tool') call.approvals.push(step);
    else rows.set(step.id, { kind: 'step', seq: step.firstSeq, step, approvals: [] });
  }
  return [...rows.values(), ...runRows(runs)].toSorted((a, b) => a.seq - b.seq);
}

export function holdsStep(row: Row, id: string | null): boolean {
  return (
    row.kind === 'step' && (row.step.id === id || row.approvals.some((step) => step.id === id))
  );
}
