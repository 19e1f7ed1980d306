import { useEffect, useRef, useState } from 'react';
import { isSameJson } from '../../../shared/catalogue/canonical-json.ts';
import { messageOf } from '../../../shared/errors.ts';
import { isJsonObject } from '../../../shared/json.ts';
import { FieldError, Input, Select, submitOnEnter, TextArea } from '../../ui/fields.tsx';
import { useTyped } from '../../ui/use-typed.ts';
import { readJson, readNumber } from './field-shapes.ts';

const MAX_ROWS = 16;
const UNSET = '';

export interface InputProps {
  value: unknown;
  onChange: (value: unknown) => void;
  required: boolean;
  control: { id?: string; 'aria-label': string; 'aria-invalid': boolean };
}

const rowsOf = (text: string, least: number) =>
  Math.min(MAX_ROWS, Math.max(least, text.split('\n').length));

export function TextInput({ value, onChange, required, control }: InputProps) {
  const text = typeof value === 'string' ? value : '';
  return (
    <TextArea
      {...control}
      rows={rowsOf(text, 1)}
      spellCheck={false}
      placeholder={value === '' ? 'Empty text' : undefined}
      value={text}
      onChange={(typed) => onChange(typed === '' && !required ? undefined : typed)}
      onKeyDown={submitOnEnter}
    />
  );
}

export function NumberInput({ value, onChange, control }: InputProps) {
  const [text, setText] = useTyped<unknown, string>({
    value,
    onChange,
    show: (shown) => String(shown ?? ''),
    read: readNumber,
  });
  return <Input {...control} inputMode="decimal" value={text} onChange={setText} />;
}

export function ChoiceInput(props: InputProps & { choices: readonly unknown[] }) {
  const { value, onChange, required, control, choices } = props;
  const index = choices.findIndex((choice) => isSameJson(choice, value));
  const listed = choices.map((choice, place) => ({
    value: String(place),
    label: typeof choice === 'string' && choice !== '' ? choice : JSON.stringify(choice),
  }));
  const unset = { value: UNSET, label: required ? 'Choose…' : 'Not set' };
  return (
    <Select
      {...control}
      choices={required && index >= 0 ? listed : [unset, ...listed]}
      value={index < 0 ? UNSET : String(index)}
      onChange={(picked) => onChange(picked === UNSET ? undefined : choices[Number(picked)])}
    />
  );
}

interface JsonInputProps extends Omit<InputProps, 'required'> {
  /** For the arguments as a whole, which are always an object. */
  whole?: boolean;
}

/** Text that cannot be read stays as typed, and keeps its form from being sent. */
export function JsonInput({ value, onChange, control, whole = false }: JsonInputProps) {
  const element = useRef<HTMLTextAreaElement>(null);
  const [last, setLast] = useState<{ text: string; value: unknown; problem: string }>();
  const { text, problem } =
    last && isSameJson(last.value, value)
      ? last
      : { text: JSON.stringify(value, null, 2) ?? '', problem: '' };
  useEffect(() => element.current?.setCustomValidity(problem), [problem]);

  function type(typed: string) {
    try {
      const read = whole ? (readJson(typed) ?? {}) : readJson(typed);
      if (whole && !isJsonObject(read)) throw new Error('The arguments must be a JSON object.');
      setLast({ text: typed, value: read, problem: '' });
      onChange(read);
    } catch (error) {
      setLast({ text: typed, value, problem: messageOf(error) });
    }
  }
  return (
    <>
      <TextArea
        {...control}
        ref={element}
        mono
        aria-invalid={control['aria-invalid'] || problem !== ''}
        rows={rowsOf(text, whole ? 8 : 2)}
        spellCheck={false}
        placeholder="JSON"
        value={text}
        onChange={type}
      />
      {problem && <FieldError>{problem}</FieldError>}
    </>
  );
}
