import { Plus, X } from 'lucide-react';
import { Fragment, useId, useRef, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Button, IconButton } from '../ui/button.tsx';
import { FieldError, Input } from '../ui/fields.tsx';
import { useTyped } from '../ui/use-typed.ts';
import { nameProblem, readPairs, showPairs, type Pair, type PairValues } from './pairs.ts';
import './pairs-field.css';

interface PairsFieldProps<Value> {
  label: string;
  /** What one row is, in lower case. */
  noun: string;
  /** Shown once there is a row. */
  hint: ReactNode;
  example: Pair;
  /** Names to offer. */
  suggestions?: readonly string[];
  /** Hides the values, except the one that has the focus. */
  secret?: boolean;
  values: PairValues<Value>;
  value: Record<string, Value> | undefined;
  onChange: (value: Record<string, Value> | undefined) => void;
}

/** Rows of a name and a value. A row that cannot be saved is marked `aria-invalid`. */
export function PairsField<Value>(props: PairsFieldProps<Value>) {
  const { label, noun, example, values, value, onChange } = props;
  const id = useId();
  const grid = useRef<HTMLDivElement>(null);
  const [pairs, setPairs] = useTyped({
    value,
    onChange,
    show: (record) => showPairs(record, values),
    read: (typed: Pair[]) => readPairs(typed, values),
  });
  const names = pairs.map(([name]) => name);

  function problemAt([name, text]: Pair, index: number): string | undefined {
    if (name === '' && text === '') return undefined;
    return nameProblem(name, names.slice(0, index)) ?? values.problem?.([name, text]);
  }
  function add() {
    flushSync(() => setPairs([...pairs, ['', '']]));
    grid.current?.querySelectorAll('input')[pairs.length * 2]?.focus();
  }

  return (
    <fieldset className="field pairs" aria-label={label}>
      <div className="row">
        <span className="field-label">{label}</span>
        <Button variant="quiet" icon={Plus} aria-label={`Add ${noun}`} onClick={add}>
          Add
        </Button>
      </div>
      <div className="pairs-grid" ref={grid}>
        {pairs.map(([name, text], index) => {
          const problem = problemAt([name, text], index);
          const row = `${noun} ${index + 1}`;
          return (
            <Fragment key={index}>
              <Input
                mono
                aria-label={`Name of ${row}`}
                aria-invalid={problem !== undefined}
                list={id}
                placeholder={example[0]}
                value={name}
                onChange={(typed) => setPairs(pairs.with(index, [typed, text]))}
              />
              <Input
                mono
                aria-label={`Value of ${row}`}
                data-secret={props.secret && text !== '' && !/^(\w+ )?\$\{[\w:]+\}$/.test(text)}
                placeholder={example[1]}
                value={text}
                onChange={(typed) => setPairs(pairs.with(index, [name, typed]))}
              />
              <IconButton
                icon={X}
                label={`Remove ${row}`}
                onClick={() => setPairs(pairs.toSpliced(index, 1))}
              />
              {problem && <FieldError>{problem}</FieldError>}
            </Fragment>
          );
        })}
      </div>
      {pairs.length > 0 && <p className="field-hint">{props.hint}</p>}
      <datalist id={id}>
        {props.suggestions?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </fieldset>
  );
}
