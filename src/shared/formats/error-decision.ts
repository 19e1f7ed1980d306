import type { Decision, Span } from '../trace/decision.ts';
import type { ModelReply } from './format.ts';
import { errorNote, type ErrorCode } from './notes.ts';

export interface Failure {
  code: ErrorCode;
  /** One or more sentences, which both the user and the model are shown. */
  problem: string;
  /** What the model should write instead. */
  advice: string;
  keptText: string;
  spans?: Span[];
}

/** The error is the whole report: repairs on the way to nothing are not worth a warning. */
export function errorDecision(reply: ModelReply, failure: Failure): Decision {
  const { code, problem, advice, keptText, spans = [] } = failure;
  return {
    kind: 'error',
    feedback: `Your last reply could not be used, and no tool was run. ${problem} ${advice}`,
    notes: [errorNote(code, problem), ...reply.notes.filter((note) => note.severity !== 'warning')],
    spans,
    keptText,
  };
}

/** Stands for a reply of which nothing is left: servers refuse an empty or a missing turn. */
export const EMPTY_TURN = '(no reply)';
