import { typedFor, without, withTyped, type Drafting } from '../draft.ts';
import { TextEditor } from './text-editor.tsx';

export function MessageEditor(props: Drafting & { label: string; step: string; text: string }) {
  const { draft, onChange, label, step } = props;
  const typed = typedFor(draft, 'message', step);
  return (
    <TextEditor
      label={label}
      value={typed?.text ?? props.text}
      onChange={(text) =>
        onChange(withTyped(draft, { kind: 'message', step, text }, text === props.text))
      }
      onReset={typed && (() => onChange(without(draft, 'message', step)))}
    />
  );
}

export function AddedMessageEditor({ draft, onChange }: Drafting) {
  const typed = typedFor(draft, 'add-message');
  return (
    <TextEditor
      label="Add a message"
      placeholder="Goes to the model as the user's next message"
      value={typed?.text ?? ''}
      onChange={(text) => onChange(withTyped(draft, { kind: 'add-message', text }, text === ''))}
      onReset={typed && (() => onChange(without(draft, 'add-message')))}
    />
  );
}

export function SystemEditor({ draft, onChange, system }: Drafting & { system: string }) {
  const typed = typedFor(draft, 'system');
  return (
    <TextEditor
      label="System prompt"
      placeholder="There is none"
      hint="A change holds for the rest of this trace. The agent's file stays as it is."
      value={typed?.text ?? system}
      onChange={(text) => onChange(withTyped(draft, { kind: 'system', text }, text === system))}
      onReset={typed && (() => onChange(without(draft, 'system')))}
    />
  );
}
