import type { EditableState } from '../../../shared/debug/intervention.ts';

type Turn = EditableState['turns'][number];
export type Reply = Extract<Turn, { kind: 'reply' }>;
export type Call = Reply['calls'][number];

/** What the editors put first. `context` is all that the next model call will be made from. */
export type Subject =
  | { kind: 'context' }
  | { kind: 'message'; step: string; text: string }
  | { kind: 'reply'; step: string; reply: Reply }
  | { kind: 'call' | 'result'; step: string; call: Call };

/** A call `hasRun` at a pause after it. In a fork it is done again, whatever it once returned. */
export function subjectOf({ turns }: EditableState, step: string | null, hasRun: boolean): Subject {
  if (step === null) return { kind: 'context' };
  for (const turn of turns) {
    if (turn.kind === 'user') {
      if (turn.step === step) return { kind: 'message', step, text: turn.text };
      continue;
    }
    if (turn.step === step) return { kind: 'reply', step, reply: turn };
    const call = turn.calls.find((each) => each.step === step);
    if (call) return { kind: hasRun ? 'result' : 'call', step, call };
  }
  return { kind: 'context' };
}
