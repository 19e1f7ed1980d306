import { Plus, X } from 'lucide-react';
import { useId, useMemo, useState, type ReactNode } from 'react';
import { listOf, propertiesOf } from '../../../shared/catalogue/schema-shapes.ts';
import { isJsonObject, type JsonObject } from '../../../shared/json.ts';
import type { Violation } from '../../../shared/trace/tool.ts';
import { Paged } from '../../content/fold.tsx';
import { TextBlock } from '../../content/text-block.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { FieldError, Select } from '../../ui/fields.tsx';
import {
  canShow,
  choicesOf,
  fieldShapes,
  initialValue,
  kindOf,
  shapeIndexFor,
  shapeLabel,
  violationsOfShape,
} from './field-shapes.ts';
import {
  ChoiceInput,
  JsonInput,
  NumberInput,
  TextInput,
  type InputProps,
} from './value-inputs.tsx';
import './schema-form.css';

type Path = Violation['path'];

interface Place<Value = unknown> {
  root: JsonObject;
  path: Path;
  value: Value;
  onChange: (value: unknown) => void;
  /** Those at this path or under it. */
  violations: readonly Violation[];
  /** Until a call is tried, a field that has not been reached is not wrong. */
  marksMissing: boolean;
}

const nameOf = (path: Path) =>
  path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : index ? `.${key}` : key))
    .join('');

function inside({ root, path, violations, marksMissing }: Place, key: string | number) {
  const own = violations.filter((violation) => violation.path[path.length] === key);
  return { root, path: [...path, key], violations: own, marksMissing };
}

export const marked = (list: readonly Violation[], marksMissing: boolean) =>
  list.filter(({ keyword }) => marksMissing || keyword !== 'required');

export function Violations({ list, from }: { list: readonly Violation[]; from: number }) {
  return list.map(({ path, message }, index) => (
    <FieldError key={index}>{`${nameOf(path.slice(from))} ${message}`.trim()}</FieldError>
  ));
}

function Properties({ shape, ...place }: Place<JsonObject> & { shape: JsonObject }) {
  const schemas = propertiesOf(shape);
  const values = new Map(Object.entries(place.value));
  const required = listOf(shape.required).map(String);
  // What the schema does not name is shown too, so that nothing is sent unseen.
  const names = [...new Set([...schemas.keys(), ...required, ...values.keys()])];
  function set(name: string, value: unknown) {
    const entries = names.map((each) => [each, each === name ? value : values.get(each)]);
    place.onChange(Object.fromEntries(entries.filter(([, kept]) => kept !== undefined)));
  }
  const isOptional = (name: string) => Number(!required.includes(name));
  return names
    .toSorted((a, b) => isOptional(a) - isOptional(b))
    .map((name) => (
      <SchemaField
        key={name}
        {...inside(place, name)}
        label={name}
        schema={schemas.get(name)}
        required={required.includes(name)}
        value={values.get(name)}
        onChange={(value) => set(name, value)}
      />
    ));
}

function newItem({ items }: JsonObject, root: JsonObject): unknown {
  const [first] = fieldShapes(items, root).shapes;
  return initialValue(first, root, true) ?? (kindOf(first) === 'text' ? '' : undefined);
}

function Items({ shape, ...place }: Place<unknown[]> & { shape: JsonObject }) {
  const { root, path, value: items, onChange } = place;
  const add = () => onChange([...items, newItem(shape, root)]);
  return (
    <>
      <Paged items={items}>
        {(item, index) => (
          <SchemaField
            key={index}
            {...inside(place, index)}
            label={`[${index}]`}
            schema={shape.items}
            required
            value={item}
            onChange={(value) => onChange(items.with(index, value))}
            onRemove={() => onChange(items.toSpliced(index, 1))}
          />
        )}
      </Paged>
      <Button variant="quiet" icon={Plus} aria-label={`Add to ${nameOf(path)}`} onClick={add}>
        Add an item
      </Button>
    </>
  );
}

function Leaf({ shape, ...input }: InputProps & { shape: JsonObject }) {
  const kind = canShow(shape, input.value) ? kindOf(shape) : 'json';
  if (kind === 'choice') return <ChoiceInput {...input} choices={choicesOf(shape) ?? []} />;
  if (kind === 'text') return <TextInput {...input} />;
  return kind === 'number' ? <NumberInput {...input} /> : <JsonInput {...input} />;
}

/** The alternative that the value has, and the control that changes it. */
function useShape(schema: unknown, { root, path, value, onChange, violations: all }: Place) {
  const { shapes, nullable } = useMemo(() => fieldShapes(schema, root), [schema, root]);
  const [preferred, setPreferred] = useState(0);
  const index = shapeIndexFor(shapes, value, root, preferred);
  function choose(picked: string) {
    const { default: _default, ...shape } = shapes[Number(picked)] ?? {};
    setPreferred(Number(picked));
    onChange(initialValue(shape, root, true));
  }
  const chooser = shapes.length > 1 && (
    <Select
      aria-label={`Kind of ${nameOf(path) || 'arguments'}`}
      choices={shapes.map((shape, at) => ({ value: String(at), label: shapeLabel(shape, root) }))}
      value={String(index)}
      onChange={choose}
    />
  );
  const shape = shapes[index] ?? shapes[0];
  const violations = chooser || nullable ? violationsOfShape(all, path.length, shape, root) : all;
  return { shape, nullable, chooser, violations };
}

interface SchemaFieldProps extends Place {
  label: string;
  schema: unknown;
  required: boolean;
  /** Given for a list's item. */
  onRemove?: () => void;
}

function SchemaField({ label, schema, required, onRemove, ...given }: SchemaFieldProps) {
  const { root, path, value, onChange, marksMissing } = given;
  const { shape, nullable, chooser, violations } = useShape(schema, given);
  const place = { ...given, violations };
  const id = useId();
  const name = nameOf(path);
  const kind = kindOf(shape);
  const isNull = nullable && value === null;
  const isGroup = (kind === 'object' || kind === 'list') && canShow(shape, value);
  const isOpenGroup = isGroup && value !== undefined;
  const own = marked(violations, marksMissing).filter(
    (each) => !isOpenGroup || each.path.length === path.length,
  );
  const remove = onRemove ?? (isOpenGroup && !required && (() => onChange(undefined)));

  function body(): ReactNode {
    if (isNull) return null;
    if (isOpenGroup) {
      return (
        <div className="schema-form-group">
          {Array.isArray(value) && <Items {...place} shape={shape} value={value} />}
          {isJsonObject(value) && <Properties {...place} shape={shape} value={value} />}
        </div>
      );
    }
    if (isGroup) {
      const add = () =>
        onChange(kind === 'list' ? [newItem(shape, root)] : initialValue(shape, root, true));
      return (
        <Button variant="quiet" icon={Plus} aria-label={`Add ${name}`} onClick={add}>
          Add
        </Button>
      );
    }
    const control = { id, 'aria-label': name, 'aria-invalid': own.length > 0 };
    return <Leaf {...{ shape, value, onChange, required, control }} />;
  }

  return (
    <div className="schema-form-field">
      <div className="schema-form-head row">
        <label htmlFor={id} className="mono truncate">
          {label}
        </label>
        {chooser || (typeof shape.type === 'string' && <span className="faint">{shape.type}</span>)}
        {required && !onRemove && <span className="faint">required</span>}
        <span className="spacer" />
        {nullable && (
          <Button
            variant="quiet"
            aria-label={`Send null for ${name}`}
            aria-pressed={isNull}
            onClick={() => onChange(isNull ? initialValue(shape, root, required) : null)}
          >
            null
          </Button>
        )}
        {remove && <IconButton icon={X} label={`Remove ${name}`} onClick={remove} />}
      </div>
      {!onRemove && typeof shape.description === 'string' && shape.description !== '' && (
        <div className="field-hint">
          <TextBlock text={shape.description} lines={4} prose />
        </div>
      )}
      {body()}
      <Violations list={own} from={path.length} />
    </div>
  );
}

interface SchemaFormProps extends Pick<Place, 'violations' | 'marksMissing'> {
  schema: JsonObject;
  value: JsonObject;
  onChange: (value: JsonObject) => void;
}

/** The fields of a tool's arguments. The value is all its state, so it can be edited as JSON too. */
export function SchemaForm({ schema, value, onChange, ...marks }: SchemaFormProps) {
  const set = (next: unknown) => onChange(isJsonObject(next) ? next : {});
  const place = { root: schema, path: [], value, onChange: set, ...marks };
  const { shape, chooser, violations } = useShape(schema, place);
  const isEmpty = propertiesOf(shape).size + Object.keys(value).length === 0;
  return (
    <div className="schema-form">
      {chooser}
      {isEmpty && <p className="absent">The schema names no parameters.</p>}
      <Properties {...place} shape={shape} violations={violations} />
      <Violations list={violations.filter(({ path }) => path.length === 0)} from={0} />
    </div>
  );
}
