import { eventsOfType, stepIdOf, type TraceEvent } from '../trace/event.ts';
import type { Step } from '../trace/step.ts';
import type { Ledger } from './watch.ts';

export interface MemoryLedger extends Ledger {
  /** Call before the event is folded. */
  add(event: TraceEvent): void;
  steps(): Step[];
}

export function memoryLedger(): MemoryLedger {
  const steps = new Map<string, Step>();
  const firstEvents = new Map<string, TraceEvent>();
  const memory = new Map<string, unknown>();
  return {
    add(event) {
      const key = `${event.type} ${stepIdOf(event) ?? ''}`;
      if (!firstEvents.has(key)) firstEvents.set(key, event);
    },
    steps: () => [...steps.values()],
    step: (id) => steps.get(id),
    saveStep: (step) => void steps.set(step.id, step),
    earlier(step, type) {
      const event = firstEvents.get(`${type} ${step}`);
      return event && eventsOfType([event], type)[0];
    },
    recall: (key) => memory.get(key),
    remember: (key, value) => void memory.set(key, value),
  };
}
