import type { FormatId } from '../agent/agent.ts';
import type { JsonObject } from '../json.ts';
import { eventsOfType, type TraceEvent } from './event.ts';
import { textOf } from './message.ts';
import { resultLabel } from './labels.ts';
import type { Finding, Step } from './step.ts';
import { isLive, type TraceStatus, type TraceSummary } from './summary.ts';

export const REPORT_EVENT_TYPES = ['tool.requested', 'tool.ended', 'run.ended'] as const;

export interface ReportedCall {
  name: string;
  /** Null when `argumentsText` could not be read as an object. */
  arguments: JsonObject | null;
  argumentsText: string;
  result: string | null;
  status: 'ok' | 'error' | 'denied' | 'unanswered';
  step: string;
}

/** What `--json` prints for a trace. Scripts rely on it: fields may be added, never changed. */
export interface Report {
  id: string;
  title: string;
  status: TraceStatus;
  answer: string | null;
  modelCalls: number;
  toolCalls: ReportedCall[];
  findings: Finding[];
  model: string | null;
  format: FormatId | null;
  tokens: number | null;
  durationMs: number;
}

function reportedCalls(events: readonly TraceEvent[]): ReportedCall[] {
  const endings = new Map(eventsOfType(events, 'tool.ended').map((event) => [event.step, event]));
  return eventsOfType(events, 'tool.requested').map((call) => {
    const ended = endings.get(call.step);
    const onlyImages = ended?.result.content.some((part) => part.type === 'image');
    const text = ended && textOf(ended.result.content);
    return {
      name: call.name,
      arguments: call.arguments,
      argumentsText: call.argumentsText,
      result: ended && onlyImages && !text ? resultLabel(ended.result) : (text ?? null),
      status: ended?.status ?? 'unanswered',
      step: call.step,
    };
  });
}

export function buildReport(
  trace: TraceSummary,
  steps: readonly Step[],
  events: readonly TraceEvent[],
): Report {
  const runs = eventsOfType(events, 'run.ended');
  const stepFindings = steps.flatMap((step) => step.findings);
  // A failed step is usually the run's problem too, and is reported once.
  const runFindings = runs.flatMap(({ problem }) =>
    problem && !stepFindings.some(({ message }) => problem.message.includes(message))
      ? [{ ...problem, step: null }]
      : [],
  );
  return {
    id: trace.id,
    title: trace.title,
    status: trace.status,
    answer: isLive(trace) ? null : (runs.at(-1)?.answer ?? null),
    modelCalls: trace.modelCalls,
    toolCalls: reportedCalls(events),
    findings: [...stepFindings, ...runFindings],
    model: trace.model,
    format: trace.format,
    tokens: trace.tokens,
    durationMs: Math.round(trace.durationMs),
  };
}
