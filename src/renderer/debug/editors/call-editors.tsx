import { useState } from 'react';
import { plural } from '../../../shared/text.ts';
import type { OfferedTool } from '../../../shared/trace/tool.ts';
import { Fold } from '../../content/fold.tsx';
import { SchemaTree } from '../../content/schema-tree.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { readArguments, typedFor, without, withTyped, type Drafting } from '../draft.ts';
import type { Call } from './subject.ts';
import { TextEditor } from './text-editor.tsx';

const OUTCOMES = [
  { value: 'run', label: 'Call the tool' },
  { value: 'result', label: 'Give a result' },
  { value: 'error', label: 'Inject an error' },
  { value: 'timeout', label: 'Time out' },
] as const;

type Outcome = (typeof OUTCOMES)[number]['value'];

const INJECTED_ERROR = 'The service is unavailable.';

interface CallProps extends Drafting {
  step: string;
  call: Call;
}

function ArgumentsEditor({ draft, onChange, step, call }: CallProps) {
  const original = call.arguments ? JSON.stringify(call.arguments, null, 2) : call.argumentsText;
  const typed = typedFor(draft, 'arguments', step);
  const read = typed && readArguments(typed.text);
  return (
    <TextEditor
      mono
      label={`Arguments of ${call.name}`}
      hint={typed && "The tool gets these. The model's own reply stays as it wrote it."}
      error={read && 'problem' in read ? read.problem : undefined}
      value={typed?.text ?? original}
      onChange={(text) =>
        onChange(withTyped(draft, { kind: 'arguments', step, text }, text === original))
      }
      onReset={typed && (() => onChange(without(draft, 'arguments', step)))}
    />
  );
}

function outcomeIn({ draft, step }: CallProps): Outcome {
  if (typedFor(draft, 'timeout', step)) return 'timeout';
  const result = typedFor(draft, 'result', step);
  if (!result) return 'run';
  return result.isError ? 'error' : 'result';
}

/** For a call that has yet to run: its arguments, or something in its place. */
export function CallEditor({ tool, ...props }: CallProps & { tool: OfferedTool | undefined }) {
  const { draft, onChange, step, call } = props;
  const outcome = outcomeIn(props);
  const given = typedFor(draft, 'result', step);
  // A look at another choice loses no typing.
  const [texts, setTexts] = useState({ result: call.result?.text ?? '', error: INJECTED_ERROR });

  function choose(chosen: Outcome) {
    if (given) setTexts({ ...texts, [outcome]: given.text });
    if (chosen === 'run') onChange(without(draft, 'result', step));
    else if (chosen === 'timeout') onChange(withTyped(draft, { kind: 'timeout', step }));
    else {
      const isError = chosen === 'error';
      onChange(withTyped(draft, { kind: 'result', step, text: texts[chosen], isError }));
    }
  }

  return (
    <>
      <Segmented label="What happens" choices={OUTCOMES} value={outcome} onChange={choose} />
      {outcome === 'run' && <ArgumentsEditor {...props} />}
      {outcome === 'run' && tool && (
        <Fold summary="Schema" defaultOpen>
          <div className="well">
            <SchemaTree schema={tool.parameters} openLevels={1} />
          </div>
        </Fold>
      )}
      {given && (
        <TextEditor
          mono
          label={`${given.isError ? 'Error' : 'Result'} of ${call.name}`}
          hint="The tool does not run. The model gets this in its place."
          value={given.text}
          onChange={(text) => onChange(withTyped(draft, { ...given, text }))}
          onReset={() => choose('run')}
        />
      )}
      {outcome === 'timeout' && (
        <p className="well verbatim">
          The tool does not run. The model is told at once that <code>{call.name}</code> gave no
          answer in time.
        </p>
      )}
    </>
  );
}

/** For a call that has ended. */
export function ResultEditor({ draft, onChange, step, call: { name, result } }: CallProps) {
  if (!result) return null;
  const typed = typedFor(draft, 'result', step);
  const { text, isError } = typed ?? result;
  function change(next: { text: string; isError: boolean }) {
    const isOriginal = next.text === result?.text && next.isError === result.isError;
    onChange(withTyped(draft, { kind: 'result', step, ...next }, isOriginal));
  }
  return (
    <>
      <TextEditor
        mono
        label={`Result of ${name}`}
        hint={result.images > 0 && `A change drops the result's ${plural(result.images, 'image')}.`}
        value={text}
        onChange={(changed) => change({ text: changed, isError })}
        onReset={typed && (() => onChange(without(draft, 'result', step)))}
      />
      <Checkbox
        label="Mark it as an error"
        checked={isError}
        onChange={(checked) => change({ text, isError: checked })}
      />
    </>
  );
}
