import { Plus, X } from 'lucide-react';
import { useId } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { Input, TextArea } from '../../ui/fields.tsx';
import { readArguments, typedFor, without, withTyped, type Drafting } from '../draft.ts';
import type { Call, Reply } from './subject.ts';
import { TextEditor } from './text-editor.tsx';

type Written = Pick<Call, 'name' | 'argumentsText'>;

interface CallFieldsProps {
  number: number;
  call: Written;
  namesId: string;
  onChange: (call: Written) => void;
  onRemove: () => void;
}

function CallFields({ number, call, namesId, onChange, onRemove }: CallFieldsProps) {
  return (
    <div className="well stack">
      <div className="row">
        <Input
          mono
          aria-label={`Tool of call ${number}`}
          list={namesId}
          value={call.name}
          onChange={(name) => onChange({ ...call, name })}
        />
        <IconButton icon={X} label={`Remove call ${number}`} onClick={onRemove} />
      </div>
      <TextArea
        mono
        aria-label={`Arguments of call ${number}`}
        spellCheck={false}
        value={call.argumentsText}
        onChange={(argumentsText) => onChange({ ...call, argumentsText })}
      />
      {'problem' in readArguments(call.argumentsText) && (
        <p className="field-hint">
          This is not a JSON object. It is read as if the model had written it.
        </p>
      )}
    </div>
  );
}

interface ReplyEditorProps extends Drafting {
  label: string;
  reply: Reply;
  /** The tools on offer. Without them the loop has acted on the reply, and its calls are fixed. */
  toolNames?: readonly string[];
}

export function ReplyEditor({ draft, onChange, label, reply, toolNames }: ReplyEditorProps) {
  const namesId = useId();
  const { step, hasNativeCalls } = reply;
  const original = {
    text: reply.text,
    calls: reply.calls.map(({ name, argumentsText }) => ({ name, argumentsText })),
  };
  const typed = typedFor(draft, 'reply', step);
  const { text, calls } = typed ?? original;
  function change(fields: Partial<typeof original>) {
    const next = { text, calls, ...fields };
    const isOriginal = JSON.stringify(next) === JSON.stringify(original);
    onChange(withTyped(draft, { kind: 'reply', step, ...next }, isOriginal));
  }
  const added = { name: toolNames?.[0] ?? '', argumentsText: '{}' };
  return (
    <>
      <TextEditor
        label={label}
        mono={!hasNativeCalls}
        placeholder="No text"
        hint={!hasNativeCalls && toolNames && 'The text is parsed as if the model had written it.'}
        value={text}
        onChange={(changed) => change({ text: changed })}
        onReset={typed && (() => onChange(without(draft, 'reply', step)))}
      />
      {hasNativeCalls && toolNames && (
        <div className="field reply-calls">
          <div className="row">
            <span className="field-label spacer">Tool calls</span>
            <Button icon={Plus} onClick={() => change({ calls: [...calls, added] })}>
              Add a call
            </Button>
          </div>
          {calls.map((call, index) => (
            <CallFields
              key={index}
              number={index + 1}
              call={call}
              namesId={namesId}
              onChange={(changed) => change({ calls: calls.with(index, changed) })}
              onRemove={() => change({ calls: calls.toSpliced(index, 1) })}
            />
          ))}
          {calls.length === 0 && <p className="field-hint">With none, the text is the answer.</p>}
          <datalist id={namesId}>
            {toolNames.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </datalist>
        </div>
      )}
    </>
  );
}
