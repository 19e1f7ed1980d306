import type { FormatId } from '../agent/agent.ts';
import { explainAll, type Explained } from '../findings/explain.ts';
import { groupBy } from '../group-by.ts';
import type { JsonObject } from '../json.ts';
import type { Change } from './change.ts';
import { eventsOfType, type EventOf, type TraceEvent } from './event.ts';
import { textOf } from './message.ts';
import { resultLabel } from './labels.ts';
import { remarksOf, type Remarks } from './remarks.ts';
import type { Step } from './step.ts';
import { isLive, type TraceStatus, type TraceSummary } from './summary.ts';

export const REPORT_EVENT_TYPES = [
  'tool.requested',
  'tool.ended',
  'step.changed',
  'run.ended',
] as const;

export interface ReportedCall {
  name: string;
  /** Null when `argumentsText` could not be read as an object. */
  arguments: JsonObject | null;
  argumentsText: string;
  result: string | null;
  status: 'ok' | 'error' | 'denied' | 'unanswered';
  step: string;
  /** The user changed its arguments or gave its result. Those are then the ones above. */
  changedByUser?: true;
}

/** What `--json` prints for a trace. Scripts rely on it: fields may be added, never changed. */
export interface Report extends Remarks {
  id: string;
  title: string;
  status: TraceStatus;
  answer: string | null;
  modelCalls: number;
  toolCalls: ReportedCall[];
  findings: Explained[];
  model: string | null;
  format: FormatId | null;
  tokens: number | null;
  durationMs: number;
}

function reportedCall(
  call: EventOf<'tool.requested'>,
  ended: EventOf<'tool.ended'> | undefined,
  changes: readonly Change[],
): ReportedCall {
  const given = changes.findLast((change) => change.kind === 'result');
  const edited = changes.findLast((change) => change.kind === 'arguments');
  const result = ended && (given ?? ended).result;
  const hasImages = result?.content.some((part) => part.type === 'image');
  const text = result && textOf(result.content);
  const givenStatus = given && (given.result.isError ? 'error' : 'ok');
  return {
    name: call.name,
    arguments: (edited ?? call).arguments,
    argumentsText: call.argumentsText,
    result: result && hasImages && !text ? resultLabel(result) : (text ?? null),
    status: ended ? (givenStatus ?? ended.status) : 'unanswered',
    step: call.step,
    ...(changes.length > 0 && { changedByUser: true }),
  };
}

function inAskedOrder(calls: readonly EventOf<'tool.requested'>[]): EventOf<'tool.requested'>[] {
  const byReply = groupBy(calls, ({ parent, step }) => parent ?? step);
  return [...byReply.values()].flatMap((own) =>
    own.toSorted((a, b) => (a.place ?? 0) - (b.place ?? 0)),
  );
}

function reportedCalls(events: readonly TraceEvent[]): ReportedCall[] {
  const endings = new Map(eventsOfType(events, 'tool.ended').map((event) => [event.step, event]));
  const changes = eventsOfType(events, 'step.changed');
  const calls: ReportedCall[] = [];
  // A resumed run takes an unanswered call up again, in a new step. It is still one call.
  const unanswered = new Map<string, number>();
  for (const call of inAskedOrder(eventsOfType(events, 'tool.requested'))) {
    const key = call.parent && call.callId ? `${call.parent} ${call.callId}` : call.step;
    const index = unanswered.get(key) ?? calls.length;
    const own = changes.filter(({ step }) => step === call.step).map(({ change }) => change);
    calls[index] = reportedCall(call, endings.get(call.step), own);
    if (endings.has(call.step)) unanswered.delete(key);
    else unanswered.set(key, index);
  }
  return calls;
}

export function buildReport(
  trace: TraceSummary,
  steps: readonly Step[],
  events: readonly TraceEvent[],
): Report {
  const runs = eventsOfType(events, 'run.ended');
  return {
    id: trace.id,
    title: trace.title,
    ...remarksOf(trace),
    status: trace.status,
    answer: isLive(trace) ? null : (runs.at(-1)?.answer ?? null),
    modelCalls: trace.modelCalls,
    toolCalls: reportedCalls(events),
    findings: explainAll(steps, trace.runFindings),
    model: trace.model,
    format: trace.format,
    tokens: trace.tokens,
    durationMs: Math.round(trace.durationMs),
  };
}
