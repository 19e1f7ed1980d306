import { createWriter } from '../../src/main/capture/create-writer.ts';
import type { CaptureWriter } from '../../src/shared/capture/capture-writer.ts';
import { EventChecker } from '../../src/shared/trace/event-checker.ts';
import type { TraceEvent } from '../../src/shared/trace/event.ts';
import { explainAll } from '../../src/shared/findings/explain.ts';
import { foldTrace } from '../../src/shared/trace/fold.ts';

/** Does what the store does with accepted input: checks its events, and folds them into steps and findings. */
export function follow(events: Iterable<TraceEvent>): void {
  const checker = new EventChecker();
  const recorded = Array.from(events, (event, index) => ({
    ...checker.check(event),
    seq: index + 1,
  }));
  const { steps, totals } = foldTrace(recorded);
  explainAll(steps, totals.runFindings);
}

export function followWriter(write: (writer: CaptureWriter) => void): void {
  const events: TraceEvent[] = [];
  const writer = createWriter({ via: 'file', origin: 'fuzz', emit: (event) => events.push(event) });
  write(writer);
  writer.end();
  follow(events);
}
