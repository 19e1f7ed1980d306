import { ChevronDown } from 'lucide-react';
import { useId, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react';
import type { Choice } from './tabs.tsx';
import './fields.css';

type TextProps<Tag extends 'input' | 'textarea'> = Omit<
  ComponentProps<Tag>,
  'className' | 'value' | 'onChange'
> & { value: string; onChange: (value: string) => void; mono?: boolean };

export function Input({ onChange, mono, ...rest }: TextProps<'input'>) {
  return (
    <input
      autoComplete="off"
      spellCheck={false}
      {...rest}
      className={mono ? 'input mono' : 'input'}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

export function TextArea({ onChange, mono, ...rest }: TextProps<'textarea'>) {
  return (
    <textarea
      {...rest}
      className={mono ? 'input mono' : 'input'}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

/** Enter sends a message's form. Shift+Enter, or Enter while composing a character, does not. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

interface SelectProps<Value extends string> extends Omit<
  ComponentProps<'select'>,
  'className' | 'value' | 'onChange'
> {
  choices: readonly Choice<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({ choices, onChange, ...rest }: SelectProps<Value>) {
  function choose(picked: string) {
    const choice = choices.find(({ value }) => value === picked);
    if (choice) onChange(choice.value);
  }
  return (
    <span className="select">
      <select {...rest} className="input" onChange={(event) => choose(event.target.value)}>
        {choices.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown aria-hidden />
    </span>
  );
}

export function FieldError({ id, children }: { id?: string; children: ReactNode }) {
  return (
    <p id={id} className="field-error" role="alert">
      {children}
    </p>
  );
}

interface ControlProps {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
}

export function Field({
  label,
  hint,
  error,
  children,
}: FieldProps & { children: (control: ControlProps) => ReactNode }) {
  const id = useId();
  const noteId = `${id}-note`;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': noteId, 'aria-invalid': error !== undefined })}
      {error !== undefined && <FieldError id={noteId}>{error}</FieldError>}
      {error === undefined && hint && (
        <p id={noteId} className="field-hint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, error, ...input }: FieldProps & TextProps<'input'>) {
  return (
    <Field label={label} hint={hint} error={error}>
      {(control) => <Input {...control} {...input} />}
    </Field>
  );
}

interface CheckboxProps {
  label: string;
  hint?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, hint, checked, onChange }: CheckboxProps) {
  return (
    <label className="checkbox">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {label}
      {hint && <span className="field-hint">{hint}</span>}
    </label>
  );
}

interface RadioCardsProps<Value extends string> {
  label: string;
  choices: readonly (Choice<Value> & { hint: string })[];
  value: Value;
  onChange: (value: Value) => void;
}

export function RadioCards<Value extends string>(props: RadioCardsProps<Value>) {
  const name = useId();
  return (
    <fieldset className="radio-cards" aria-label={props.label}>
      {props.choices.map(({ value, label, hint }) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {label}
          <span className="field-hint">{hint}</span>
        </label>
      ))}
    </fieldset>
  );
}
