import type { ReactNode } from 'react';
import { TextField } from './fields.tsx';
import { useTyped } from './use-typed.ts';

interface NumberFieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  /** What an empty field means. */
  fallback: number | string;
  /** Undefined when empty, and NaN for text that is no number. */
  value: number | undefined;
  onChange: (value: number | undefined) => void;
}

export function NumberField({ value, onChange, fallback, ...field }: NumberFieldProps) {
  const [text, setText] = useTyped({
    value,
    onChange,
    show: (number) => (number === undefined ? '' : String(number)),
    read: (typed: string) => (typed.trim() === '' ? undefined : Number(typed)),
  });
  return (
    <TextField
      {...field}
      inputMode="decimal"
      placeholder={String(fallback)}
      value={text}
      onChange={setText}
    />
  );
}
