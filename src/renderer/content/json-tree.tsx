import { CircleAlert } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { plural } from '../../shared/text.ts';
import type { Violation } from '../../shared/trace/tool.ts';
import { CopyButton } from '../ui/button.tsx';
import { Chevron, Paged } from './fold.tsx';
import { entriesOf, isContainer, ownViolations, sizeOf } from './json-entries.ts';
import { LongText } from './text-block.tsx';
import './json-tree.css';

const OPEN_DEPTH = 2;
const OPEN_SIZE = 12;
const PAGE_SIZE = 30;
const NO_VIOLATIONS: readonly Violation[] = [];

interface NodeProps<Value = unknown> {
  name?: string;
  value: Value;
  violations: readonly Violation[];
  depth: number;
}

function Leaf({ value }: { value: unknown }) {
  if (value === undefined) return <span className="json-missing">missing</span>;
  if (typeof value !== 'string') {
    const type = isContainer(value) ? 'empty' : typeof value === 'number' ? 'number' : 'keyword';
    return <span data-json={type}>{JSON.stringify(value)}</span>;
  }
  return (
    <LongText text={value} lines={4}>
      {(shown) => <span data-json="string">"{shown}" </span>}
    </LongText>
  );
}

/** A string is copied as its text, and anything else as JSON. */
function CopyValue({
  name,
  value,
  floating,
}: {
  name?: string;
  value: unknown;
  floating: 'corner' | 'after';
}) {
  if (value === undefined) return null;
  const text = () => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));
  return (
    <CopyButton
      floating={floating}
      text={text}
      label="Copy this value"
      hint={`Copy ${name ?? 'all of it'}`}
    />
  );
}

function Line({ violations, children }: { violations: Violation[]; children?: ReactNode }) {
  return (
    <div className="json-line" data-invalid={violations.length > 0}>
      {children}
      {violations.map(({ message }, index) => (
        <p key={index} className="json-violation">
          <CircleAlert aria-hidden />
          {message}
        </p>
      ))}
    </div>
  );
}

function Members({ value, violations, depth }: NodeProps<object>) {
  const entries = useMemo(() => entriesOf(value, violations), [value, violations]);
  const lastInvalid = entries.findLastIndex((entry) => entry.violations.length > 0);
  return (
    <Paged items={entries} pageSize={Math.max(PAGE_SIZE, lastInvalid + 1)}>
      {({ key, ...entry }) => <Node key={key} name={key} {...entry} depth={depth + 1} />}
    </Paged>
  );
}

function Node({ name, value, violations, depth }: NodeProps) {
  const [chosen, setChosen] = useState<boolean>();
  const own = ownViolations(value, violations);
  const size = useMemo(() => sizeOf(value), [value]);
  const holdsInvalid = own.length < violations.length;
  const key = name !== undefined && <span data-json="key">{name}: </span>;

  if (!isContainer(value) || (size === 0 && !holdsInvalid)) {
    return (
      <Line violations={own}>
        {key}
        <Leaf value={value} />
        <CopyValue name={name} value={value} floating="after" />
      </Line>
    );
  }
  const members = <Members value={value} violations={violations} depth={depth} />;
  if (depth === 0 && !Array.isArray(value)) {
    return (
      <>
        <CopyValue value={value} floating="corner" />
        {own.length > 0 && <Line violations={own} />}
        {members}
      </>
    );
  }
  const open = chosen ?? (holdsInvalid || depth === 0 || (depth < OPEN_DEPTH && size <= OPEN_SIZE));
  return (
    <>
      <Line violations={own}>
        <button type="button" aria-expanded={open} onClick={() => setChosen(!open)}>
          {key}
          <span data-json="empty">
            {Array.isArray(value) ? `[${plural(size, 'item')}]` : `{${plural(size, 'key')}}`}
          </span>
          <Chevron open={open} />
        </button>
        <CopyValue name={name} value={value} floating="after" />
      </Line>
      {open && <div className="json-members">{members}</div>}
    </>
  );
}

interface JsonTreeProps {
  value: unknown;
  violations?: readonly Violation[];
}

/** Each violation is marked at its path, and a missing property gets a line of its own. */
export function JsonTree({ value, violations = NO_VIOLATIONS }: JsonTreeProps) {
  return (
    <div className="json-tree mono">
      <Node value={value} violations={violations} depth={0} />
    </div>
  );
}
