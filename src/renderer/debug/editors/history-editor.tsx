import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { EditableState } from '../../../shared/debug/intervention.ts';
import { clip } from '../../../shared/text.ts';
import type { StepKind } from '../../../shared/trace/step.ts';
import { Fold, TextButton } from '../../content/fold.tsx';
import { STEP_KINDS } from '../../ui/step-icons.tsx';
import type { Drafting } from '../draft.ts';
import { ResultEditor } from './call-editors.tsx';
import { MessageEditor } from './message-editors.tsx';
import { ReplyEditor } from './reply-editor.tsx';

const FIRST_SHOWN = 30;
const PREVIEW_LENGTH = 120;

interface Entry {
  step: string;
  kind: StepKind;
  title: string;
  text: string;
  editor: ReactNode;
}

function entriesOf({ turns }: EditableState, drafting: Drafting): Entry[] {
  return turns.flatMap((turn): Entry[] => {
    const { step, text } = turn;
    if (turn.kind === 'user') {
      const editor = <MessageEditor {...drafting} label="Message" step={step} text={text} />;
      return [{ step, kind: 'user', title: 'User', text, editor }];
    }
    const results = turn.calls.flatMap((call): Entry[] => {
      if (call.step === null || !call.result) return [];
      const editor = <ResultEditor {...drafting} step={call.step} call={call} />;
      return [{ step: call.step, kind: 'tool', title: call.name, text: call.result.text, editor }];
    });
    const editor = <ReplyEditor {...drafting} label="Text of the reply" reply={turn} />;
    const preview = text || `Calls ${turn.calls.map(({ name }) => name).join(', ')}`;
    return [{ step, kind: 'model', title: 'Model', text: preview, editor }, ...results];
  });
}

interface HistoryEditorProps extends Drafting {
  state: EditableState;
  /** The step that has an editor of its own. */
  except: string | undefined;
}

/** The messages and results so far. The latest is open. */
export function HistoryEditor({ state, except, ...drafting }: HistoryEditorProps) {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const entries = entriesOf(state, drafting).filter(({ step }) => step !== except);
  if (entries.length === 0) return <p className="absent">Nothing comes before this.</p>;
  return (
    <div className="history-editor">
      {entries.length > limit && (
        <TextButton onClick={() => setLimit(limit * 2)}>Show earlier messages</TextButton>
      )}
      {entries.slice(-limit).map(({ step, kind, title, text, editor }) => {
        const Icon = STEP_KINDS[kind].icon;
        const isChanged = drafting.draft.some((typed) => 'step' in typed && typed.step === step);
        const summary = (
          <span className="row" data-kind={kind}>
            <Icon aria-hidden />
            <span className="truncate">{title}</span>
            {isChanged && <Pencil aria-label="Changed" data-tone="accent" />}
          </span>
        );
        return (
          <Fold
            key={step}
            summary={summary}
            preview={clip(text, PREVIEW_LENGTH)}
            defaultOpen={step === entries.at(-1)?.step}
          >
            {editor}
          </Fold>
        );
      })}
    </div>
  );
}
