import { groupBy } from '../../../shared/group-by.ts';
import { stepIdOf, type Recorded, type TraceEvent } from '../../../shared/trace/event.ts';
import { foldTrace } from '../../../shared/trace/fold.ts';
import { isOpen } from '../../../shared/trace/step.ts';
import { isLive, type TraceSummary } from '../../../shared/trace/summary.ts';
import { readTraceFile } from '../../../shared/trace/trace-file.ts';
import type { TraceSource } from '../../data/trace-source.ts';
import type { PaneProps } from '../../state/pane.ts';

const numbered = (events: TraceEvent[]) =>
  events.map((event, index): Recorded => ({ ...event, seq: index + 1 }));

/** A run that was exported while it ran will never go on in this page. */
function foldEnded(recorded: TraceEvent[]) {
  const folded = foldTrace(numbered(recorded));
  const wasLive = isLive(folded.totals);
  if (!wasLive) return { ...folded, events: numbered(recorded), wasLive };
  const ending = { at: folded.totals.endedAt, status: 'interrupted' } as const;
  const events = numbered([
    ...recorded,
    ...folded.steps
      .filter(isOpen)
      .map(({ id }): TraceEvent => ({ type: 'step.abandoned', step: id, ...ending })),
    { type: 'run.ended', answer: null, problem: null, ...ending },
  ]);
  return { ...foldTrace(events), events, wasLive };
}

export interface OpenedFile extends PaneProps {
  source: TraceSource;
  wasLive: boolean;
}

export function openTraceFile(text: string): OpenedFile {
  const file = readTraceFile(JSON.parse(text), 'This page');
  const { steps, totals, events, wasLive } = foldEnded([...file.events]);
  const trace: TraceSummary = {
    ...file.trace,
    ...totals,
    source: 'import',
    agentPath: null,
    addedAt: totals.startedAt ?? Date.now(),
  };
  const eventsByStep = groupBy(events, stepIdOf);
  const source: TraceSource = {
    trace: async ({ id }) => (id === trace.id ? trace : null),
    forks: async () => [],
    steps: async ({ afterSeq = 0 }) =>
      steps.filter(({ lastSeq }) => lastSeq > afterSeq).toSorted((a, b) => a.lastSeq - b.lastSeq),
    events: async ({ step, types, afterSeq = 0 }) =>
      (step === undefined ? events : (eventsByStep.get(step) ?? [])).filter(
        ({ seq, type }) => seq > afterSeq && (types?.includes(type) ?? true),
      ),
  };
  return { trace, steps, source, wasLive };
}
