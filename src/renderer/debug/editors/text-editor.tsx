import { useId, type ReactNode } from 'react';
import { TextButton } from '../../content/fold.tsx';
import { FieldError, TextArea } from '../../ui/fields.tsx';

const MOST_ROWS = 14;

interface TextEditorProps {
  label: string;
  value: string;
  onChange: (text: string) => void;
  /** Given once the text is the user's own. */
  onReset?: (() => void) | false;
  hint?: ReactNode;
  error?: string;
  placeholder?: string;
  mono?: boolean;
}

export function TextEditor({ label, onReset, hint, error, ...area }: TextEditorProps) {
  const id = useId();
  return (
    <div className="field text-editor" data-changed={Boolean(onReset)}>
      <div className="row">
        <label className="field-label spacer truncate" htmlFor={id}>
          {label}
        </label>
        {onReset && <TextButton onClick={onReset}>Reset</TextButton>}
      </div>
      <TextArea
        {...area}
        id={id}
        rows={Math.max(2, area.value.split('\n', MOST_ROWS).length)}
        spellCheck={false}
        aria-invalid={error !== undefined}
      />
      {error !== undefined && <FieldError>{error}</FieldError>}
      {error === undefined && hint && <p className="field-hint">{hint}</p>}
    </div>
  );
}
