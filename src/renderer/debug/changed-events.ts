import { eventsOfType, type TraceEvent } from '../../shared/trace/event.ts';

/** One step's events, with what the user put in place of each part. Order is kept. */
export function withChanges<Event extends TraceEvent>(events: readonly Event[]): Event[] {
  const changes = eventsOfType(events, 'step.changed').map(({ change }) => change);
  return events.map((event) => {
    switch (event.type) {
      case 'user.message': {
        const change = changes.findLast((each) => each.kind === 'message');
        return change ? { ...event, message: change.message } : event;
      }
      case 'model.ended': {
        const change = changes.findLast((each) => each.kind === 'reply');
        return change ? { ...event, message: change.message, decision: change.decision } : event;
      }
      case 'tool.requested': {
        const change = changes.findLast((each) => each.kind === 'arguments');
        if (!change) return event;
        const argumentsText = JSON.stringify(change.arguments);
        return { ...event, arguments: change.arguments, argumentsText, violations: [] };
      }
      case 'tool.ended': {
        // A result that was given before the call ended is in this event already.
        const change = eventsOfType(events.slice(events.indexOf(event)), 'step.changed')
          .map((later) => later.change)
          .findLast((each) => each.kind === 'result');
        if (!change) return event;
        const { result, failure } = change;
        const message = { ...event.message, parts: result.content };
        return { ...event, result, failure, message, status: result.isError ? 'error' : 'ok' };
      }
      default:
        return event;
    }
  });
}
