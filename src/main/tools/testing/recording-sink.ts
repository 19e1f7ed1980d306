import {
  eventsOfType,
  traceEventSchema,
  type EventOf,
  type EventType,
  type TraceEvent,
} from '../../../shared/trace/event.ts';
import type { EventSink } from '../../agent/ports.ts';

export interface RecordingSink extends EventSink {
  events: TraceEvent[];
  ofType<Type extends EventType>(type: Type): EventOf<Type>[];
}

/** Keeps events in memory, and throws on one that the trace's schema would refuse. */
export function createRecordingSink(): RecordingSink {
  const events: TraceEvent[] = [];
  return {
    events,
    record: (event) => void events.push(traceEventSchema.parse({ ...event, at: Date.now() })),
    committed: async () => {},
    ofType: (type) => eventsOfType(events, type),
  };
}
