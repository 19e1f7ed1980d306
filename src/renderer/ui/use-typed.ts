import { useState } from 'react';

interface Typing<Value, Typed> {
  value: Value;
  onChange: (value: Value) => void;
  show: (value: Value) => Typed;
  read: (typed: Typed) => Value;
}

/** Keeps what was typed, such as `0.` or a row with no name yet, while it still means `value`. */
export function useTyped<Value, Typed>({ value, onChange, show, read }: Typing<Value, Typed>) {
  const [last, setLast] = useState<{ typed: Typed }>();
  const isCurrent = last && JSON.stringify(read(last.typed)) === JSON.stringify(value);
  function type(typed: Typed) {
    setLast({ typed });
    onChange(read(typed));
  }
  return [isCurrent ? last.typed : show(value), type] as const;
}
