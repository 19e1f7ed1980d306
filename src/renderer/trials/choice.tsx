import { NO_CALL, UNPARSED } from '../../shared/experiment/tool-keys.ts';

export type ChoiceKind = 'expected' | 'other' | 'unparsed' | 'failed';

/** A null choice is a failed request, and a null `expect` wants no call. */
export function kindOfChoice(choice: string | null, expect: string | null): ChoiceKind {
  if (choice === null) return 'failed';
  if (choice === (expect ?? NO_CALL)) return 'expected';
  return choice === UNPARSED ? 'unparsed' : 'other';
}

export function choiceLabel(choice: string | null): string {
  if (choice === null) return 'Request failed';
  if (choice === NO_CALL) return 'No tool';
  return choice === UNPARSED ? 'Unreadable reply' : choice;
}

/** A tool's name is set as code, and Loopscope's words for the other outcomes are not. */
export function ChoiceName({ choice }: { choice: string | null }) {
  const label = choiceLabel(choice);
  return (
    <span className={label === choice ? 'mono truncate' : 'truncate'} title={label}>
      {label}
    </span>
  );
}
