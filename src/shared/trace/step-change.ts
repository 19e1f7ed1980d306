import { clip } from '../text.ts';
import type { EventOf, Recorded } from './event.ts';
import { callLabel, decisionLabel, LABEL_LENGTH, resultLabel } from './labels.ts';
import { textOf } from './message.ts';
import { isOpen, type Step, type StepChange } from './step.ts';

/** A change as a step's summary holds it. `step` is as it stood before. */
export function summariseChange(
  step: Step,
  { change, at, seq }: Recorded<EventOf<'step.changed'>>,
): StepChange {
  const made = { kind: change.kind, at };
  switch (change.kind) {
    case 'message': {
      const shown = { label: clip(textOf(change.message.parts), LABEL_LENGTH) };
      // A message that is added at a pause is marked as the user's in the very next event.
      return { ...made, shown, ...(seq === step.firstSeq + 1 && { isAdded: true }) };
    }
    case 'reply': {
      const { decision } = change;
      const status = decision.kind === 'error' ? 'error' : 'ok';
      return {
        ...made,
        shown: { outcome: decisionLabel(decision), decision: decision.kind, status },
      };
    }
    case 'arguments': {
      const label = callLabel({ name: step.name, arguments: change.arguments, argumentsText: '' });
      return step.kind === 'tool' ? { ...made, shown: { label } } : made;
    }
    case 'result': {
      if (isOpen(step)) return { ...made, isAdded: true };
      const status = change.result.isError ? 'error' : 'ok';
      return { ...made, shown: { outcome: resultLabel(change.result), status } };
    }
    case 'settings':
      return made;
  }
}
