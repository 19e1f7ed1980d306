import { clip } from '../text.ts';
import type { Note } from './decision.ts';
import { stepIdOf, type TraceEvent } from './event.ts';
import { textOf } from './message.ts';
import type { Finding } from './step.ts';

const MESSAGE_LENGTH = 400;

function notesOf(event: TraceEvent): readonly Note[] {
  switch (event.type) {
    case 'model.ended':
      return event.decision.notes;
    case 'step.noted':
      return event.notes;
    case 'model.failed':
      return [{ code: 'model-error', severity: 'error', message: event.error }];
    case 'discovery.ended':
      return event.error === null
        ? event.notes
        : [...event.notes, { code: 'server-error', severity: 'error', message: event.error }];
    case 'tool.ended': {
      if (event.failure === null) return [];
      const message = clip(textOf(event.result.content), MESSAGE_LENGTH);
      return [{ code: event.failure, severity: 'error', message: message || 'The tool failed.' }];
    }
    case 'step.retried':
      return [
        {
          code: 'retried',
          severity: 'info',
          message: `Attempt ${event.attempt} failed and was retried: ${event.reason}`,
        },
      ];
    default:
      return [];
  }
}

/** What one event proves about its step. */
export function findingsOf(event: TraceEvent): Finding[] {
  return notesOf(event).map((note) => ({ ...note, step: stepIdOf(event) }));
}
